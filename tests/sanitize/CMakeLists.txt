# Repeats each GPU sample and device test under each of compute-sanitizer's tools.
find_program(WARPBOOK_COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}" REQUIRED)

set(found_an_error 99)  # No program of ours exits with it.
set(largest_case 25000)

# With graphs running at once on a shared GPU, initcheck can lose a write or fault the kernel.
set(initcheck_flags --force-blocking-launches)

# Reports about the libraries' own code, which is not ours to fix. docs/checking-the-checks.md
# describes each.
macro(leave_out tool kernel)
  list(APPEND ${tool}_flags --kernel-name-exclude kns=${kernel})
endmacro()
leave_out(racecheck DeviceRleSweepKernel)
leave_out(racecheck learn_in_tilesILi128E)
leave_out(initcheck DeviceTopKLastFilterKernel)
leave_out(synccheck reverse_by_block)
leave_out(synccheck sum_windows)
if(CCCL_VERSION VERSION_GREATER_EQUAL 3.2)
  leave_out(racecheck transform_kernel)
endif()
set(not_under_initcheck test.thrust.zip)  # CUB's merge sort copies a tuple's padding.
# thrust::find and thrust::equal copy a struct's padding to the host, which no kernel's name excludes.
if(CCCL_VERSION VERSION_LESS 3.5)
  list(APPEND not_under_initcheck test.thrust.search test.thrust.comparators test.known_defects.equal_narrows)
endif()
# Its kernels have no shared memory, which is all that racecheck watches, and they take it minutes.
set(not_under_racecheck test.compiler.expressions)

function(add_sanitized name tool)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMMAND;EXPECT;LABELS")
  # The programs check every API call themselves, and some tests make one fail on purpose.
  warpbook_add_check(sanitize.${tool}.${name} ${arg_EXPECT} TIMEOUT 900
                     LABELS gpu sanitize ${tool} ${arg_LABELS}
                     COMMAND "${WARPBOOK_COMPUTE_SANITIZER}" --tool ${tool} --log-file /dev/stderr
                             --error-exitcode ${found_an_error} --report-api-errors no
                             ${${tool}_flags} ${arg_COMMAND})
  if(tool STREQUAL "initcheck")
    _warpbook_set_if_declared(sanitize.${tool}.${name} ENVIRONMENT WARPBOOK_POISON=0)
  endif()
endfunction()

get_property(runs GLOBAL PROPERTY _warpbook_runs)
foreach(run IN LISTS runs)
  foreach(part IN ITEMS program command stdout labels)
    get_property(${part} GLOBAL PROPERTY _warpbook_${run}_${part})
  endforeach()
  if(NOT "gpu" IN_LIST labels OR "faults" IN_LIST labels OR "large" IN_LIST labels)
    continue()
  endif()
  if(run STREQUAL "test.compiler.expressions")
    list(APPEND command --size 200)  # It counts kernels, each of which the sanitizer must patch.
  elseif(run STREQUAL "test.node.arithmetic")
    list(APPEND command --steps 8)  # Each step of wgmma has barriers, which racecheck must follow.
  elseif("test" IN_LIST labels)
    list(FILTER command EXCLUDE REGEX "^--size=")
    list(APPEND command --size ${largest_case})
  endif()
  get_property(family GLOBAL PROPERTY _warpbook_${program}_family)
  foreach(tool IN ITEMS memcheck racecheck initcheck synccheck)
    if(NOT run IN_LIST not_under_${tool})
      add_sanitized(${run} ${tool} COMMAND ${command} LABELS ${family} EXPECT STDOUT "${stdout}")
    endif()
  endforeach()
endforeach()

get_property(skipped GLOBAL PROPERTY _warpbook_skipped_samples)
foreach(sample IN LISTS skipped)
  _warpbook_add_skip(sanitize.sample.${sample} ${sample} gpu sanitize)
endforeach()

_warpbook_add_cuda_program(planted_faults warpbook_test_support)
function(expect_found fault tool report)
  add_sanitized(planted.${fault} ${tool} COMMAND $<TARGET_FILE:planted_faults> --fault ${fault}
                EXPECT EXIT_CODE ${found_an_error} STDERR_CONTAINS "${report}")
endfunction()
expect_found(race racecheck "Race reported")
expect_found(overrun memcheck "Invalid __global__ write")
expect_found(read_unwritten initcheck "Uninitialized __global__ memory read")

_warpbook_report("Sanitizer runs" "by ${WARPBOOK_COMPUTE_SANITIZER}")
