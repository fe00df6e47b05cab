set(has_all_tests false)
if(WARPBOOK_DEVICE_TESTS AND NOT _warpbook_is_limited)
  set(has_all_tests true)
endif()

find_package(Threads REQUIRED)
add_executable(warpbook_accept warpbook_accept.cpp)
target_link_libraries(warpbook_accept PRIVATE warpbook_test_util warpbook_tool_headers warpbook_warnings
                                              Threads::Threads)
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
target_compile_definitions(warpbook_accept PRIVATE BUILT_DEVICE_TESTS=${has_all_tests}
  "BUILT_ARCHITECTURES=\"${architectures}\"" "BUILT_NVCC=\"${CMAKE_CUDA_COMPILER_VERSION}\""
  "BUILT_CCCL=\"${CCCL_VERSION_MAJOR}.${CCCL_VERSION_MINOR}.${CCCL_VERSION_PATCH}\"")

# A program apart, since warpbook_accept must still write its report where a library is missing.
add_executable(warpbook_libraries warpbook_libraries.cpp)
target_link_libraries(warpbook_libraries PRIVATE warpbook_host_util warpbook_warnings CUDA::cublas
                                                 CUDA::cufft CUDA::nvrtc ${CMAKE_DL_LIBS})
add_dependencies(warpbook_accept warpbook_libraries)
