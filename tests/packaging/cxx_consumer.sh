#!/usr/bin/env bash
# Builds and tests cxx_consumer/.
source "$(dirname "$0")/steps.sh"
enter cxx_consumer

cmake -S "$SOURCE/tests/packaging/cxx_consumer" -B build -DWARPBOOK="$SOURCE"
cmake --build build
expect 0 "out of 2" ctest --test-dir build --output-on-failure
