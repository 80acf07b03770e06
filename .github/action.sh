#!/usr/bin/env bash
# The main step of action.yml, which describes the INPUT_ variables.
set -eo pipefail

waitlint=${INPUT_PROGRAM:-$RUNNER_TEMP/waitlint-bin/waitlint}
# The process that renders a stranger's templates has no use for the token.
token=$INPUT_TOKEN
unset INPUT_TOKEN

args=()
add_lines() {
  while IFS= read -r line; do
    [ -z "$line" ] || args+=("$line")
  done <<<"$1"
}

post() {
  local flags=("$@")
  [[ " ${args[*]} " != *" --notes "* ]] || flags+=(--notes)
  GITHUB_TOKEN=$token "$waitlint" comment "${flags[@]}"
}

add_lines "$INPUT_ARGS"
if [ -n "$INPUT_REPORT" ]; then
  post --report "$INPUT_REPORT" --fail-on "${INPUT_FAIL_ON:-never}"
  exit
fi

# The event's base can lag behind the commit that GitHub has merged the pull request into. The faults
# of the commits between the two are not the pull request's.
if [ -n "$INPUT_BASE" ] && [ "$INPUT_BASE" = "$EVENT_BASE" ] && [ "$GITHUB_EVENT_NAME" = pull_request ]; then
  head=$(git rev-parse HEAD 2>/dev/null) || true
  # Unlike HEAD^, this sees the parents in a shallow clone too.
  read -r first second <<<"$(git cat-file commit HEAD 2>/dev/null | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
  if [ -n "$second" ] && [ "$head" = "${GITHUB_SHA:-$head}" ]; then
    INPUT_BASE=$first
  fi
fi

out=$(mktemp -d "$RUNNER_TEMP/waitlint.XXXXXX")
args+=(--format text --format github --format "markdown=$out/summary.md" --format "json=$out/report.json")
[ "$INPUT_RELEASES" != true ] || args+=(--releases)
[ "$INPUT_FETCH" != true ] || args+=(--fetch)
[ -z "$INPUT_FAIL_ON" ] || args+=(--fail-on "$INPUT_FAIL_ON")
[ -z "$INPUT_BASE" ] || args+=(--new-since "$INPUT_BASE")
if [ -n "$INPUT_SARIF_FILE" ]; then
  # An upload replaces the last one, so one of only the changed charts would close the others' alerts.
  args+=(--format "sarif=$INPUT_SARIF_FILE")
elif [ -n "$INPUT_BASE" ]; then
  args+=(--changed-since "$INPUT_BASE")
fi
add_lines "$INPUT_PATHS"

status=0
"$waitlint" "${args[@]}" || status=$?
# Bad usage leaves no report.
[ -s "$out/report.json" ] || exit "$status"

echo "report=$out/report.json" >>"$GITHUB_OUTPUT"
cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"
if [ "$INPUT_COMMENT" = true ] && [ "$GITHUB_EVENT_NAME" = pull_request ]; then
  # With a read-only token the bot would repeat the summary and the annotations.
  GITHUB_STEP_SUMMARY='' post --report "$out/report.json" >/dev/null
fi
exit "$status"
