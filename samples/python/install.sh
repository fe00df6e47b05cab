#!/usr/bin/env bash
# install.sh CMAKE PYTHON NVCC COPY TARGET ARCHITECTURE...: exports python_module, and installs it.
set -euo pipefail
cmake=$1 python=$2 nvcc=$3 copy=$4 target=$5
shift 5
rm -rf "$copy" "$target"
"$cmake" -DSAMPLE=python_module "-DTO=$copy" -P "$(dirname "$0")/../../cmake/export_sample.cmake"
architectures=$(IFS=';' && echo "$*")
CMAKE_EXECUTABLE=$cmake CUDACXX=$nvcc CUDAARCHS=$architectures \
  "$python" -m pip install --no-index --no-build-isolation --target "$target" "$copy" \
  --config-settings=cmake.define.CMAKE_CUDA_FLAGS_RELEASE="-O1 -DNDEBUG"  # As for the other samples.
