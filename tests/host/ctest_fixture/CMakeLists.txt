# A project whose tests pass, skip, fail and hang, for test_runner to run under a real CTest.
cmake_minimum_required(VERSION 3.25)
project(ctest_fixture LANGUAGES NONE)

include(../../../cmake/checks.cmake)
add_executable(warpbook::run IMPORTED)
set_target_properties(warpbook::run PROPERTIES IMPORTED_LOCATION "${RUNNER}")
enable_testing()
warpbook_enable_summary()
_warpbook_share_gpus("${CMAKE_BINARY_DIR}/count_gpus")  # Written by the tests that want GPUs.

set(passed "${CMAKE_BINARY_DIR}/passed.stdout")
file(WRITE "${passed}" "PASSED\n")
warpbook_add_check(passes COMMAND echo PASSED STDOUT "${passed}" LABELS cpu)
foreach(name IN ITEMS sort sort/u32 "sort/../<u32, f32>")
  warpbook_add_check("${name}" COMMAND true LABELS cpu)
endforeach()
warpbook_add_check(skips COMMAND sh -c "echo 'SKIPPED: no card' >&2 && exit 77"
                   STDOUT "${passed}" LABELS gpu)
warpbook_add_check(uses_gpu COMMAND echo PASSED STDOUT "${passed}" LABELS gpu)
warpbook_add_check(hangs COMMAND sh -c "echo PASSED && echo 'last words' >&2 && exec sleep 30"
                   STDOUT "${passed}" TIMEOUT 1 LABELS cpu)

# Each notes its GPU in the file `log` as it starts and as it ends.
set(note [[echo "$0 $CUDA_VISIBLE_DEVICES" >>log]])
foreach(name IN ITEMS small_1 small_2 small_3 large small_4 small_5 small_6)
  warpbook_add_check(shares.${name} COMMAND sh -c "${note} && sleep 0.2 && ${note}" ${name}
                     LABELS gpu ${name})
endforeach()

# Reproducers, as far as the summary can tell.
function(add_defect name line)
  warpbook_add_check(defect.${name} COMMAND sh -c [[echo "known defect $0" >&2]] "${line}"
                     STDERR_CONTAINS "known defect" LABELS gpu)
endfunction()
add_defect(library "1: present")
add_defect(mended "2: mended")
add_defect(late "10: present (compiler: late$<SEMICOLON> not yet mended)")
add_defect(early "9: present (compiler: early$<SEMICOLON> mended in CUDA 13.3)")
