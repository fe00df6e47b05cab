#!/usr/bin/env bash
# no_nvcc.sh BUILD_TOOL: with no nvcc to be found, configuring stops and says where to get one.
source "$(dirname "$0")/steps.sh"
enter no_nvcc

unset CUDACXX
expect 1 "micromamba create -y -f environment.yml" \
  cmake -S "$SOURCE" -B build -DCMAKE_MAKE_PROGRAM="$1" \
  -DCMAKE_FIND_ROOT_PATH="$PWD" -DCMAKE_FIND_ROOT_PATH_MODE_PROGRAM=ONLY
