#!/usr/bin/env bash
# toolkit_layout.sh CCCL_DIR: every kind of project finds CCCL where conda-forge's toolkit keeps its
# own, under the target folder and apart from the libraries.
source "$(dirname "$0")/steps.sh"
enter toolkit_layout

# A stand-in for that toolkit, made of the real one. No CCCL that the user has chosen may win.
unset CCCL_ROOT
cccl=$PWD/target/lib/cmake/cccl
mkdir -p modules "$cccl"
echo "include([[$1/cccl-config.cmake]])" >"$cccl/cccl-config.cmake"
cat >modules/FindCUDAToolkit.cmake <<END
include("\${CMAKE_ROOT}/Modules/FindCUDAToolkit.cmake")
set(CUDAToolkit_LIBRARY_DIR [[$PWD/lib]])
set(CUDAToolkit_TARGET_DIR [[$PWD/target]])
set(CMAKE_FIND_USE_PACKAGE_ROOT_PATH OFF)
set(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH OFF)
END

# finds_cccl NAME ARGS...: configures into the folder NAME.
finds_cccl() {
  cmake -B "$PWD/$1" -DCMAKE_MODULE_PATH="$PWD/modules" "${@:2}"
  grep -qxF "CCCL_DIR:PATH=$cccl" "$1/CMakeCache.txt" || fail "$1 did not find the toolkit's CCCL"
}

finds_cccl checkout -S "$SOURCE" --preset samples
finds_cccl subproject -S "$SOURCE/tests/packaging/cxx_consumer" -DWARPBOOK="$SOURCE"

cmake --install "$BUILD" --component library --prefix "$PWD/installed"
finds_cccl package -S "$SOURCE/tests/packaging/consumer" -DWAY=find_package \
  -DCMAKE_PREFIX_PATH="$PWD/installed"

export_sample reduce_thrust exported
finds_cccl export -S exported
