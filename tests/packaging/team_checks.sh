#!/usr/bin/env bash
# A team's own checks join the installed suite, and run there once their sources are gone.
source "$(dirname "$0")/steps.sh"
enter team_checks
cp -r "$SOURCE/tests/packaging/team_checks" ours

# The family `docs` puts nothing in the suite, so only the tools and the team's program are built.
# HIP and the device tests are left out, since configuring them runs the compiler.
configure() {
  cmake -S "$SOURCE" -B "$PWD/build" --preset samples -DWARPBOOK_PACKAGING_TESTS=ON -DWARPBOOK_FAMILIES=docs \
    -DWARPBOOK_HIP_INCLUDE_DIR=OFF "$@"
}
expect 1 "must name a folder with a CMakeLists.txt" configure -DWARPBOOK_EXTRA_CHECKS="$PWD/absent"
mkdir unfit
echo 'add_test(plain false)' >unfit/CMakeLists.txt
expect 1 "only what warpbook_add_check declares" configure -DWARPBOOK_EXTRA_CHECKS="$PWD/unfit"
echo 'warpbook_add_check(inverted COMMAND true)
      set_tests_properties(inverted PROPERTIES WILL_FAIL ON)' >unfit/CMakeLists.txt
expect 1 "cannot heed WILL_FAIL" configure
echo 'warpbook_add_check(sample.twin COMMAND true)
      add_subdirectory(below)' >unfit/CMakeLists.txt
mkdir unfit/below
echo 'warpbook_add_check(sample.twin COMMAND false)' >unfit/below/CMakeLists.txt
expect 1 "rename one of these" configure
echo 'set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES found.cmake)' >unfit/below/CMakeLists.txt
expect 1 "the tests of found.cmake" configure

configure -DWARPBOOK_EXTRA_CHECKS="$PWD/ours" -DCMAKE_BUILD_TYPE=Debug
cmake --build build --target warpbook_suite
cmake --install build --component suite --prefix "$PWD/installed"
rm -r ours build

expect 1 "cpu: passed, 3 tests" installed/bin/warpbook_accept --output quick
grep -qF '"name": "ours/show", "outcome": "passed"' quick/report.json || fail "the report lacks it"
grep -qF '"name": "ours[;$<", "outcome": "passed"' quick/report.json || fail "the report lacks the odd name"
expect 1 "ours.slow failed" installed/bin/warpbook_accept --output all --set all
