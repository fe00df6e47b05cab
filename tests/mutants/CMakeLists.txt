# Builds the planted faults that each family declares in tests/device/FAMILY/mutants.cmake.
include(add_mutant.cmake)

# As for the mutants that nvcc compiles.
string(REPLACE "-O3" "-Og" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Stops unless each sample and each test of CUB, Thrust or CUDA has a mutant of its source, and each
# primitive one of its header or of its engine.
function(check_mutant_coverage)
  # Where two primitives share an engine, the files that are only this one's.
  set(arg_extremes_files reduce/arg_extremes.cuh)
  set(radix_sort_files "sort/(buckets|fill|plan).*")
  set(segmented_scan_files scan/ragged_segments.cuh)
  set(segmented_sort_files sort/split.cuh)

  get_property(mutated GLOBAL PROPERTY _warpbook_mutated)
  get_property(samples GLOBAL PROPERTY _warpbook_samples)
  get_property(skipped GLOBAL PROPERTY _warpbook_skipped_samples)
  file(GLOB primitives RELATIVE "${PROJECT_SOURCE_DIR}" "${source_pattern}/common/warpbook/block/*.cuh"
       "${source_pattern}/common/warpbook/device/*.cuh" "${source_pattern}/common/warpbook/log.cuh")
  file(GLOB tests "${source_pattern}/tests/device/*/test_*.cu")
  list(FILTER tests INCLUDE REGEX "/test_(cub|thrust|cuda)_[^/]*$")
  list(TRANSFORM tests REPLACE "^.*/([^/]*)\\.cu$" "\\1")
  foreach(subject IN LISTS samples skipped primitives tests)
    set(pattern "${subject}")
    if(subject MATCHES "([^/]+)\\.cuh$")
      set(files "${CMAKE_MATCH_1}/.*")
      if(DEFINED ${CMAKE_MATCH_1}_files)
        set(files "${${CMAKE_MATCH_1}_files}")
      endif()
      set(pattern "(${subject}|common/warpbook/detail/${files})")
    endif()
    if(NOT ";${mutated};" MATCHES ";${pattern};")
      message(FATAL_ERROR "${subject} has no mutant. Add one to tests/device/FAMILY/mutants.cmake.")
    endif()
  endforeach()
endfunction()

function(report_mutants)
  get_property(programs TARGET mutants PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  list(FILTER programs INCLUDE REGEX "^mutant_")
  list(LENGTH programs count)
  _warpbook_report("Mutants" "${count} programs")
endfunction()

# At the end of the folder, so that a mutant may be added anywhere in its list.
cmake_language(DEFER CALL check_mutant_coverage)
cmake_language(DEFER CALL report_mutants)

string(REGEX REPLACE "([[*?])" "[\\1]" source_pattern "${PROJECT_SOURCE_DIR}")
add_custom_target(mutants)
add_dependencies(mutants warpbook_run warpbook_if_gpu warpbook_count_gpus)
add_custom_target(cpu_mutants)
add_dependencies(cpu_mutants warpbook_run)

file(GLOB lists CONFIGURE_DEPENDS "${source_pattern}/tests/device/*/mutants.cmake")
foreach(list IN LISTS lists)
  include("${list}")
endforeach()
