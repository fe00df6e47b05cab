#!/usr/bin/env bash
# settings.sh CCCL_DIR HEADERS: WARPBOOK_FAMILIES and CCCL_ROOT take effect in a build that exists,
# or stop it with a message.
source "$(dirname "$0")/steps.sh"
enter settings
unset CCCL_ROOT

# Without HIP, whose headers each configure may try to compile.
configure() { cmake -S "$SOURCE" -B "$PWD/build" --preset samples -DWARPBOOK_HIP_INCLUDE_DIR=OFF "$@"; }
entries() { ctest --test-dir build --show-only | sed -n 's/^ *Test *#[0-9]*: //p' | xargs; }

expect 1 "known_defects" configure -DWARPBOOK_FAMILIES="scan;redcue"
expect 1 "nothing to run in cub" configure -DWARPBOOK_FAMILIES=cub
configure -DWARPBOOK_FAMILIES="scan, cub"
[[ $(entries) =~ ^(sample\.scan_[a-z_.]+ ?)+$ ]] || fail "it chose $(entries)"
WARPBOOK_FAMILIES=reduce configure
[[ $(entries) == sample.reduce_* && $(entries) != *scan* ]] || fail "it chose $(entries)"

# Enough of a CCCL to configure with: the real one's CMake files, and its headers.
stand_in() {
  mkdir -p "$1/lib/cmake" "$1/include/cub"
  cp -rL "$real"/../{cccl,cub,thrust,libcudacxx} "$1/lib/cmake"
  ln -s "$headers"/{cuda,thrust} "$1/include"
  cp "$headers/cub/version.cuh" "$1/include/cub"
  ln -s . "$1/include/cccl"  # Some versions look for their headers there.
}
real=$1
headers=$2
stand_in first
stand_in second

uses() {
  grep -rqF "$1" build --include=build.ninja --include=flags.make --include='*.rsp' ||
    fail "the compiler is not given $1"
}
export CCCL_ROOT=$PWD/first
expect nonzero "CCCL_ROOT has changed" ctest --test-dir build --show-only
configure
uses "$PWD/first/"
export CCCL_ROOT=$PWD/second
configure
uses "$PWD/second/"
! grep -F "$PWD/first" build/CMakeCache.txt || fail "a part of the first CCCL is left"

expect 1 "names two folders" configure -DCCCL_ROOT="$PWD/first"
unset CCCL_ROOT
expect 1 "no longer set" configure -UCCCL_ROOT
expect 1 "has no CCCL" configure -DCCCL_ROOT="$PWD/absent"
configure -DCCCL_ROOT="$PWD/second"
configure -DCCCL_ROOT=
! grep -E "/(first|second|absent)" build/CMakeCache.txt || fail "the toolkit's CCCL is not back"
