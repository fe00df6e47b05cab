#!/usr/bin/env bash
# Adds two steps to an exported ladder, as its README says to. One is right, and the other is wrong.
source "$(dirname "$0")/steps.sh"
enter own_step
export_sample ladder_transpose .
grep -q "Add your own step" README.md || fail "the README lacks the recipe"

sed 's/namespace naive/namespace mine/; s/"naive"/"mine"/' 1_naive.cuh >5_mine.cuh
sed 's/namespace naive/namespace negated/; s/"naive"/"negated"/; s/= in(/= -in(/' 1_naive.cuh >6_negated.cuh
sed -i '/#include "4_/a #include "5_mine.cuh"\n#include "6_negated.cuh"' ladder_transpose.cu

cmake -B build -DCMAKE_BUILD_TYPE=None  # The host's code compiles sooner unoptimised.
cmake --build build
expect 0 "|packs|mine|negated " build/ladder_transpose --help
