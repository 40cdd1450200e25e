name: git memtriage impact
description: Names the statements in CLAUDE.md, AGENTS.md and agent memory that a change makes false, or bears on.
branding:
  icon: check-circle
  color: green

inputs:
  range:
    description: The commits to look at. By default, those of the pull request or the push.
    default: ""
  store:
    description: The folder of notes. By default it is found in the repository.
    default: ""
  fail:
    description: Whether a finding fails the job.
    default: "true"
  check:
    description: With false, it only puts git-memtriage on PATH for later steps.
    default: "true"

outputs:
  sarif:
    description: The path of all findings as SARIF 2.1.0, for github/codeql-action/upload-sarif.
    value: ${{ steps.impact.outputs.sarif }}

runs:
  using: composite
  steps:
    - shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
        TAG: ${{ github.action_ref }}
      run: |
        case $RUNNER_OS-$RUNNER_ARCH in
          Linux-X64) target=x86_64-unknown-linux-gnu ;;
          Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
          macOS-X64) target=x86_64-apple-darwin ;;
          macOS-ARM64) target=aarch64-apple-darwin ;;
          *) target=x86_64-pc-windows-msvc ;;
        esac
        mkdir -p "$RUNNER_TEMP/memtriage" && cd "$RUNNER_TEMP/memtriage"
        archive=git-memtriage-$TAG-$target.tar.gz
        if curl -fsLO "$RELEASE/$archive" && curl -fsLO "$RELEASE/SHA256SUMS"; then
          sum=$(command -v sha256sum || echo "shasum -a 256")
          grep -F " $archive" SHA256SUMS | $sum -c -
          tar -xzf "$archive"
        else
          echo "::notice::There is no released binary for $TAG, so it is built from source."
          cargo install --locked --path "$GITHUB_ACTION_PATH" --root .
        fi
        echo "$RUNNER_TEMP/memtriage/bin" >>"$GITHUB_PATH"
    - id: impact
      if: inputs.check == 'true'
      shell: bash
      env:
        RANGE: ${{ inputs.range }}
        STORE: ${{ inputs.store }}
        FAIL: ${{ inputs.fail }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        TRUNK: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/impact.sh"
