link_libraries(warpbook_compiled_harness)

# At -O1 the host code compiles in little over half the time, and the references are about as fast.
# The kernels stay the same.
string(REPLACE "-O3" "-Xcompiler=-O1" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# For a sample that reaches cub::DeviceScan, in which GCC 12 at -O1 wrongly warns that `dispatch` may
# be used uninitialized. nvcc's -O3 wins over -Xcompiler=-O1.
function(avoid_false_scan_warning sample)
  set_source_files_properties(${sample}.cu PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
endfunction()

add_subdirectory(printf)
add_subdirectory(radix_rank)
add_subdirectory(reduce)
add_subdirectory(scan)
add_subdirectory(segmented)
add_subdirectory(segmented_sort)
add_subdirectory(select)
add_subdirectory(top_k)
add_subdirectory(histogram)
add_subdirectory(pipeline)
add_subdirectory(collectives)
add_subdirectory(thrust)
add_subdirectory(cuda)
add_subdirectory(python)

get_property(samples GLOBAL PROPERTY _warpbook_suite_programs)
list(FILTER samples EXCLUDE REGEX "^warpbook_")
list(REMOVE_DUPLICATES samples)
list(LENGTH samples count)
_warpbook_report("Samples" "${count} programs")
