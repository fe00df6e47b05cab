#!/usr/bin/env bash
# build_consumer.sh WAY: builds and tests consumer/, which gets Warpbook in that way.
source "$(dirname "$0")/steps.sh"
way=$1
enter "$way"
unset CXXFLAGS CUDAFLAGS CMAKE_BUILD_TYPE  # So that any flag found below is ours.
cp -r "$SOURCE/tests/packaging/consumer/." .

copy_source() {
  mkdir "$1"
  cp -r "$SOURCE"/{CMakeLists.txt,LICENSE,benchmarks,cmake,common,samples,tests,tools} "$1"
}

case $way in
  find_package)
    cmake --install "$BUILD" --component library --prefix "$PWD/installed"
    mv installed moved
    setting=-DCMAKE_PREFIX_PATH=$PWD/moved
    # Only the same minor version will do. The last choice stays in the cache for the build.
    IFS=. read -r major minor _ < <(moved/bin/warpbook_run --version | cut -d' ' -f2)
    ask_for() { cmake -B build -DWAY="$way" "$setting" -DVERSION="$1"; }
    expect 1 "considered but not accepted" ask_for 0.1
    expect 1 "considered but not accepted" ask_for "$major.$((minor + 1))"
    ask_for "$major.$minor"
    ;;
  FetchContent)
    command -v git >/dev/null || fail "this test needs git"
    copy_source origin  # The checkout may be no repository, or have changes that are not committed.
    export GIT_CONFIG_GLOBAL=/dev/null
    git init -q -b main origin
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.com commit -qm "A copy"
    setting=-DWARPBOOK_URL=file://$PWD/origin
    ;;
  add_subdirectory)
    copy_source warpbook
    setting=-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared
    ;;
esac
cmake -B build -DWAY="$way" "$setting" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
cmake --build build

expect 0 "Total Tests: 3" ctest --test-dir build --show-only
expect 0 warpbook_gpus ctest --test-dir build --show-only=json-v1 >/dev/null
[[ $(build/test_memset --list --filter bytes/1) == bytes/1 ]] || fail "it lists the wrong cases"
expect 0 "sum (Skipped)" ctest --test-dir build --output-on-failure
echo "Another greeting" >greeting.stdout
expect nonzero "stdout differs" ctest --test-dir build --output-on-failure

compiled=$(sed -n 's|^ *"file": ".*/\(.*\)".*|\1|p' build/compile_commands.json | grep -vx warpbook_run.cpp | sort | xargs)
[[ $compiled == "sum.cu test_memset.cu" ]] || fail "it compiles more than its own sources and the runner: $compiled"
! grep -E -e ' (-O[0-9]|-Wall|-DNDEBUG|-DTHRUST|-Xcompiler)' build/compile_commands.json ||
  fail "it got flags of ours"
! grep -E '^(WARPBOOK_[A-Z_]*:BOOL|CMAKE_BUILD_TYPE:STRING=.|GTest|benchmark|CPACK|CMAKE_PROJECT_VERSION:STATIC=.)' \
  build/CMakeCache.txt || fail "it got settings or dependencies of ours"
cmake --install build --prefix "$PWD/its_own"
[[ ! -e its_own ]] || fail "it installs files of ours"
if [[ $way == add_subdirectory ]]; then
  expect 0 libcudart.so ldd build/sum
fi
