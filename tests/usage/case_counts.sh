#!/usr/bin/env bash
# case_counts.sh [FILE PROGRAM [ARGUMENT...] --]...
# Each program must --list as many cases as the first line of its expected-output file says.
set -euo pipefail

status=0
while [ $# -gt 0 ]; do
  file=$1
  command=()
  for word in "${@:2}"; do
    [ "$word" != -- ] || break
    command+=("$word")
  done
  shift $((${#command[@]} + 2))

  read -r expected _ <"$file"
  listed=$("${command[@]}" --list | wc -l)
  if [ "$listed" != "$expected" ]; then
    echo "$file expects $expected cases, but the program lists $listed" >&2
    status=1
  fi
done
exit $status
