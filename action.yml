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
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/memtriage"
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
