#!/usr/bin/env bash
# build_export.sh SAMPLE: builds an exported sample with CMake, and with the nvcc line at its top.
source "$(dirname "$0")/steps.sh"
sample=$1
enter "export.$sample"
export_sample "$sample" .

cmake -B build
cmake --build build
nvcc_line=$(sed -n 's|^//   \(nvcc .*\)|\1|p' "$sample.cu")
grep -qxF "$nvcc_line" README.md || fail "the README lacks the nvcc line"
bash -c "$nvcc_line"
[[ -x $sample ]] || fail "the nvcc line made no $sample"

# A program that links the driver cannot start without one.
[[ $nvcc_line == *" -lcuda "* ]] || expect 0 "$sample (Skipped)" ctest --test-dir build
[[ $sample != *_thrust ]] || grep -q thrust::cuda "$sample.cu" ||
  "$BUILD/bin/warpbook_run" --stdout "$sample.stdout" -- "build/${sample}_cpu"
