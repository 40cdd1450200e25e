name: git memtriage impact
description: Names the agent memory notes that a pull request makes false. Check out with fetch-depth 0.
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

outputs:
  sarif:
    description: The path of the findings as SARIF 2.1.0, for github/codeql-action/upload-sarif.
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
    - id: impact
      shell: bash
      env:
        RANGE: ${{ inputs.range }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        STORE: ${{ inputs.store }}
        FAIL: ${{ inputs.fail }}
      run: |
        # A first push has a base of zeros, and a forced one a base that the clone lacks.
        if [[ -z $RANGE ]] && ! git cat-file -e "$BASE^{commit}" 2>/dev/null; then
          echo "::notice::The base of this change is not known, so there is nothing to compare it with."
          BASE=HEAD..HEAD
        fi
        impact=("$RUNNER_TEMP/memtriage/bin/git-memtriage" impact "${RANGE:-$BASE}" ${STORE:+--store "$STORE"})
        "${impact[@]}" --exit-zero --format sarif >"$RUNNER_TEMP/memtriage.sarif"
        "${impact[@]}" --exit-zero --format markdown >>"$GITHUB_STEP_SUMMARY"
        echo "sarif=$RUNNER_TEMP/memtriage.sarif" >>"$GITHUB_OUTPUT"
        if [[ $FAIL != true ]]; then impact+=(--exit-zero); fi
        "${impact[@]}"
