#!/usr/bin/env bash
# Usage: symbols.sh OWN_OBJECT FOREIGN_OBJECT SHARED_LIBRARY
# With no GPU: nothing that leads to a launch may be shared with the other object, or exported.
set -euo pipefail

# A template's name has its return type. `Workspace` launches nothing, and need only be hidden.
launching() { cut -c 20- | grep -E '^cudaError warpbook::|warpbook::.*Launcher|built_for_' | sort -u; }

own=$(nm -C --defined-only --extern-only "$1" | launching)
foreign=$(nm -C --defined-only --extern-only "$2" | launching)
merged=$(comm -12 <(echo "$own") <(echo "$foreign"))
exported=$(nm -C --defined-only --dynamic "$3" | grep -E 'cudaError warpbook::|Launcher|built_for_|Workspace::(reserve|grow|~)' || true)
if [ -n "$merged$exported" ]; then
  printf 'These belong in WARPBOOK_DETAIL_BUILD:\n%s\n%s\n' "$merged" "$exported" >&2
  exit 1
fi
