# A project whose tests pass, skip, fail and hang, for test_runner to run under a real CTest.
cmake_minimum_required(VERSION 3.25)
project(ctest_fixture LANGUAGES NONE)

include(../../../cmake/checks.cmake)
add_executable(warpbook_run IMPORTED)
set_target_properties(warpbook_run PROPERTIES IMPORTED_LOCATION "${RUNNER}")
enable_testing()
warpbook_enable_summary()

set(passed "${CMAKE_BINARY_DIR}/passed.stdout")
file(WRITE "${passed}" "PASSED\n")
warpbook_add_check(passes COMMAND echo PASSED STDOUT "${passed}" LABELS cpu)
warpbook_add_check(skips COMMAND sh -c "echo 'SKIPPED: no card' >&2 && exit 77"
                   STDOUT "${passed}" LABELS gpu)
warpbook_add_check(uses_gpu COMMAND echo PASSED STDOUT "${passed}" LABELS gpu)
warpbook_add_check(hangs COMMAND sh -c "echo PASSED && echo 'last words' >&2 && exec sleep 30"
                   STDOUT "${passed}" TIMEOUT 1 LABELS cpu)
