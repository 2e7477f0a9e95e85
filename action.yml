name: gate verify
description: Checks a pull request or a push against the repository's bounds and for broken code, and annotates what it finds.
branding:
  icon: shield
  color: blue
inputs:
  base:
    description: The ref that the change started from. By default, the pull request's base, or the commit before the push.
    default: ""
  bounds:
    description: A bounds file to use instead of the repository's.
    default: ""
  report:
    description: An executor's JSON report, whose claims are checked.
    default: ""
  strict:
    description: With "true", a change outside the editable paths blocks, and any warning fails the step.
    default: "false"
  deep:
    description: With "true", the TypeScript compiler checks the users of what changed. Install the dependencies first.
    default: "false"
  working-directory:
    description: Where the repository is checked out.
    default: .
outputs:
  verdict:
    description: PASS, WARN or BLOCK. Empty if nothing could be checked.
    value: ${{ steps.verify.outputs.verdict }}
runs:
  using: composite
  steps:
    - id: verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Values reach the script only as variables, so a branch name cannot become code.
      env:
        BASE: ${{ inputs.base }}
        BOUNDS: ${{ inputs.bounds }}
        REPORT: ${{ inputs.report }}
        STRICT: ${{ inputs.strict }}
        DEEP: ${{ inputs.deep }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        base="${BASE:-$QUEUE_BASE}"
        if [ -z "$base" ] && [ -n "${GITHUB_BASE_REF:-}" ]; then base="origin/$GITHUB_BASE_REF"; fi
        # The first push of a branch has no commit before it, and after a forced push that commit is gone.
        if [ -z "$base" ] && git cat-file -e "$BEFORE^{commit}" 2>/dev/null; then base="$BEFORE"; fi
        # With --staged, what earlier steps left in the working tree is no part of the change.
        args=(verify --format github --staged "--base=${base:-origin/$DEFAULT_BRANCH}")
        if [ -n "${GITHUB_HEAD_REF:-}" ]; then args+=("--branch=$GITHUB_HEAD_REF"); fi
        if [ -n "$BOUNDS" ]; then args+=("--bounds=$BOUNDS"); fi
        if [ -n "$REPORT" ]; then args+=("--report=$REPORT"); fi
        flag() {
          case "$2" in
            true) args+=("--$1") ;;
            false) ;;
            *) echo "::error::gate: the input \"$1\" must be true or false"; exit 2 ;;
          esac
        }
        flag strict "$STRICT"
        flag deep "$DEEP"
        status=0
        output="$(node "$GITHUB_ACTION_PATH/scripts/from-source.mjs" "${args[@]}")" || status=$?
        printf '%s\n' "$output"
        read -r _ verdict _ <<<"$output"
        echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
        exit "$status"
