#!/bin/bash
# The action's check. It gets its inputs and the event's facts as variables; see action.yml.
set -euo pipefail

# History is the proof, so a checkout without it must not pass.
if [[ $(git rev-parse --is-shallow-repository) == true ]] && ! git fetch --quiet --unshallow origin "$(git rev-parse HEAD)"; then
  echo "::error::This checkout is shallow, and its history cannot be fetched. Check out with fetch-depth: 0."
  exit 2
fi

has_commit() { git cat-file -e "$1^{commit}" 2>/dev/null || git fetch --quiet origin "$1" 2>/dev/null; }

if [[ -n $RANGE ]]; then
  range=$RANGE
elif [[ -n $PULL_HEAD && $(git rev-parse --quiet --verify HEAD^2) == "$PULL_HEAD" ]]; then
  # The event's base can lag behind the commit that GitHub merged the pull request into.
  range=HEAD^1..HEAD
elif [[ -z ${BASE//0/} && -z $PULL_HEAD ]]; then
  # A first push, or an event that is no change.
  range=HEAD
elif has_commit "$BASE"; then
  range=$BASE...HEAD
else
  echo "::error::The commit that this change starts from ($BASE) cannot be fetched. Give the action a range."
  exit 2
fi

memtriage() { git-memtriage ${STORE:+--store "$STORE"} "$@"; }

# Code scanning closes each alert that an upload leaves out, so it gets all findings and not only the new ones.
memtriage audit --exit-zero --format sarif >"$RUNNER_TEMP/memtriage.sarif"
echo "sarif=$RUNNER_TEMP/memtriage.sarif" >>"$GITHUB_OUTPUT"
memtriage impact "$range" --exit-zero --format markdown >>"$GITHUB_STEP_SUMMARY"

# The repair is made in a clone, so that later steps find the checkout as it was.
repair() (
  checkout=$PWD
  scratch=$(mktemp -d "$RUNNER_TEMP/memtriage-repair.XXXXXX")
  git clone --quiet --shared --no-checkout . "$scratch"
  cd "$scratch"
  git fetch --quiet "$checkout" '+refs/remotes/origin/*:refs/remotes/origin/*'
  git switch --quiet --force-create memtriage-change "$(git -C "$checkout" rev-parse HEAD)"
  git config user.name "git memtriage"
  git config user.email memtriage@localhost
  MEMTRIAGE_TRUNK=${TRUNK:-main} memtriage fix --range "$range" >&2
  for review in $(git for-each-ref --format='%(refname)' refs/heads/memory-review); do
    git diff --no-color HEAD "$review"
  done
)

code=0
memtriage impact "$range" --format github || code=$?
if ((code == 1)); then
  repair >"$RUNNER_TEMP/memtriage.patch"
  if [[ -s $RUNNER_TEMP/memtriage.patch ]]; then
    # Indented and not fenced, since a fence in the patch would end the block.
    printf '\n%s\n\n' "This patch repairs what is proven. Give it to \`git apply\`:" >>"$GITHUB_STEP_SUMMARY"
    sed 's/^/    /' "$RUNNER_TEMP/memtriage.patch" >>"$GITHUB_STEP_SUMMARY"
  fi
  [[ $FAIL == true ]] || code=0
fi
exit "$code"
