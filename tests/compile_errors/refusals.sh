#!/usr/bin/env bash
# refusals.sh SOURCE NVCC ARGUMENT...: compiles all of the source's misuses at once. After each
# comment "// Refused: TEXT", the next statement must fail a static_assert that says the text.
set -euo pipefail
source=$1

if errors=$("${@:2}" -DEXPECT_REFUSALS -ptx -o /dev/null "$source" 2>&1); then
  echo "FAILED: $source compiles" >&2
  exit 1
fi

# nvcc gives a failed assertion's text, and later the line of the source that instantiated it.
refusals=$(awk -v name="${source##*/}" '
  /: (error|warning)/ { text = /static assertion failed/ ? $0 : "" }
  match($0, /at line [0-9]+ of /) && substr($0, length($0) - length(name)) == "/" name {
    print substr($0, RSTART + 8) + 0, text
  }' <<<"$errors")

status=0
expected=$(grep -n '// Refused: ' "$source")
while IFS=: read -r line _ text; do
  grep "^$((line + 1)) " <<<"$refusals" | grep -F -- "${text# }" >/dev/null && continue
  echo "FAILED: $source:$((line + 1)) is not refused with:$text" >&2
  status=1
done <<<"$expected"
((status == 0)) || echo "$errors" >&2
exit $status
