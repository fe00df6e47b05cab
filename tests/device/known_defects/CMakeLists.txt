# docs/known-defects.md describes each. Number 5 hangs the GPU, and has no program.

# The label is `faults` if it may corrupt memory or end the CUDA context, and otherwise `quick`.
function(add_known_defect number name label)
  warpbook_add_device_test(${name} STDOUT one_case.stdout STDERR_CONTAINS "known defect ${number}: "
                           LABELS known_defect ${label})
endfunction()

# For a defect whose outcome may be a compile error. If the compiler's message matches `pattern`,
# the reproducer is built with COMPILER_REFUSES. Any other error stays, and fails the build.
function(allow_compile_error name pattern)
  set(program test_known_defects_${name})
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${program}.cu")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  file(SHA1 "${source}" source_hash)
  file(SHA1 "${CMAKE_CURRENT_SOURCE_DIR}/rank_reproducer.cuh" header_hash)
  string(SHA1 key "${source_hash} ${header_hash} ${CCCL_DIR} ${CCCL_VERSION} ${CMAKE_CUDA_COMPILER_VERSION}")
  set(refused _warpbook_refused_${key})
  if(NOT DEFINED CACHE{${refused}})
    message(STATUS "Trying whether ${program} compiles")
    set(includes "${PROJECT_SOURCE_DIR}/common" "${PROJECT_SOURCE_DIR}/tests"
                 "${_warpbook_cccl_headers}")
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    try_compile(compiled SOURCES "${source}" NO_CACHE OUTPUT_VARIABLE log
                CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${includes}")
    if(compiled)
      set(${refused} OFF CACHE INTERNAL "")
    elseif(log MATCHES "${pattern}")
      set(${refused} ON CACHE INTERNAL "")
    endif()
  endif()
  if(${refused})
    target_compile_definitions(${program} PRIVATE COMPILER_REFUSES)
  endif()
endfunction()

add_known_defect(1 early_counts_descending quick)
add_known_defect(2 early_counts_partial_warp faults)
allow_compile_error(early_counts_partial_warp "static assertion failed")
add_known_defect(3 early_counts_few_bits quick)
allow_compile_error(early_counts_few_bits "zero-sized|must be greater than zero")
add_known_defect(4 match_2d_block faults)
add_known_defect(6 unaligned_block_store faults)
add_known_defect(7 sort_by_sign quick)
add_known_defect(8 min_of_infinities quick)
add_known_defect(9 narrow_scan quick)
add_known_defect(10 printf_c99_lengths quick)
add_known_defect(11 printf_star_precision quick)
add_known_defect(12 printf_33_arguments quick)
add_known_defect(13 printf_launch_flush quick)
add_known_defect(14 attribute_clears_error quick)
add_known_defect(15 sum_without_fp16 faults)
