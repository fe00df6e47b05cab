# Compiles each header alone, and links all of those units with one that includes every header.
# The target header_checks builds all this, and so does the `full` preset.
set_property(DIRECTORY PROPERTY LINK_LIBRARIES "")  # The harness is header-only, as users get it.
string(REGEX REPLACE "([[*?])" "[\\1]" common_pattern "${PROJECT_SOURCE_DIR}/common")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/common"
     "${common_pattern}/*.h" "${common_pattern}/*.cuh")
list(REMOVE_ITEM headers test_util/hip.h)  # It needs HIP.
if(NOT WARPBOOK_FULL)
  list(FILTER headers EXCLUDE REGEX "/(detail|impl)/")  # No user includes them, and they take minutes.
endif()

set(units "")
set(includes "")
foreach(header IN LISTS headers)
  set(extension cpp)  # Far quicker than nvcc.
  if(header MATCHES "\\.cuh$|thrust")
    set(extension cu)
  endif()
  string(MAKE_C_IDENTIFIER "${header}" unit)
  file(CONFIGURE OUTPUT ${unit}.${extension} CONTENT "#include \"${header}\"\n")
  list(APPEND units ${unit}.${extension})
  string(APPEND includes "#include \"${header}\"\n")
endforeach()

# no_cuda.h stands in for device.h, so the two never meet in one unit.
string(REPLACE "#include \"test_util/no_cuda.h\"\n" "" includes "${includes}")
file(CONFIGURE OUTPUT every_header.cu CONTENT "${includes}\nint main() {}\n")
file(CONFIGURE OUTPUT no_cuda_again.cpp CONTENT "#include \"test_util/no_cuda.h\"\n")

add_executable(every_header every_header.cu no_cuda_again.cpp ${units})
set_target_properties(every_header PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(every_header PRIVATE warpbook_test_util warpbook_primitives warpbook_warnings
                                           CUDA::cufft CUDA::cublas CUDA::nvrtc)

add_executable(debug_build debug_build.cu)
set_target_properties(debug_build PROPERTIES CUDA_ARCHITECTURES "90-real;120-real"
                      CUDA_SEPARABLE_COMPILATION ON RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(debug_build PRIVATE -G)
target_link_libraries(debug_build PRIVATE warpbook_primitives warpbook_warnings)

add_custom_target(header_checks)
add_dependencies(header_checks every_header debug_build)

if(WARPBOOK_FULL)
  # The samples that instantiate the primitives, for every type and operator that they offer.
  set(sources radix_rank/radix_sort_device.cu reduce/reduce_device.cu reduce/reduce_exact.cu
              printf/printf_log.cu scan/scan_device.cu pipeline/pipeline_fused.cu
              segmented/segmented_reduce_device.cu select/filter_device.cu select/group_by_device.cu
              segmented_sort/segmented_sort_device.cu top_k/top_k_device.cu
              top_k/top_k_sampling.cu quantile/quantile_device.cu
              histogram/histogram_device.cu)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/samples/")
  add_library(every_architecture OBJECT ${sources})
  set_target_properties(every_architecture PROPERTIES CUDA_ARCHITECTURES "75;80;90;100;120")
  target_link_libraries(every_architecture PRIVATE warpbook_test_util warpbook_primitives
                                                   warpbook_warnings)
  add_dependencies(packaging header_checks every_architecture)
  _warpbook_report("Primitives" "also compiled for sm_75, 80, 90, 100 and 120")
endif()
