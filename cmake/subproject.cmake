# All that another project gets from add_subdirectory or FetchContent. Its compilers, flags and
# architectures stay its own.
enable_language(CXX)
find_package(CUDAToolkit 12.8 REQUIRED)
if(NOT TARGET CCCL::CUB)
  find_package(CCCL CONFIG REQUIRED QUIET
               HINTS "${CUDAToolkit_LIBRARY_DIR}/cmake" "${CUDAToolkit_TARGET_DIR}")
endif()

include(cmake/checks.cmake)
add_subdirectory(common)
add_subdirectory(tools/runner EXCLUDE_FROM_ALL)
