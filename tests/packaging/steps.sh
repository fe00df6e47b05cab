# shellcheck shell=bash
# What the scripts share. CMakeLists.txt sets SOURCE, BUILD and OUTSIDE.
set -euo pipefail
export CUDA_VISIBLE_DEVICES=-1 WARPBOOK_REQUIRE_GPU=0 LC_ALL=C
unset CTEST_PARALLEL_LEVEL WARPBOOK_FAMILIES

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Makes an empty folder outside the checkout, with a space in its path, and goes there.
enter() {
  cd -P "$OUTSIDE"
  rm -rf "$1"
  mkdir "$1"
  cd "$1"
}

# expect STATUS TEXT COMMAND...: the command must exit so, and print the text. `nonzero` is any
# failure.
expect() {
  local wanted=$1 text=$2 status=0 output
  shift 2
  output=$("$@" 2>&1) || status=$?
  printf '%s\n' "$output"
  [[ $status == "$wanted" || ($wanted == nonzero && $status != 0) ]] ||
    fail "exit code $status, expected $wanted: $*"
  [[ $output == *"$text"* ]] || fail "\"$text\" was not printed by: $*"
}

# export_sample SAMPLE FOLDER [CHECKOUT [SETTING...]]
export_sample() {
  cmake "-DSAMPLE=$1" "-DTO=$2" "${@:4}" -P "${3:-$SOURCE}/cmake/export_sample.cmake"
}
