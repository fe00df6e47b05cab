# What find_package(warpbook) reads. The toolkit and CCCL are those of the project that asks.
include(CMakeFindDependencyMacro)
find_dependency(CUDAToolkit 12.8)
if(NOT TARGET CCCL::CUB)
  find_dependency(CCCL CONFIG HINTS "${CUDAToolkit_LIBRARY_DIR}/cmake" "${CUDAToolkit_TARGET_DIR}")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/warpbook-targets.cmake")
set_target_properties(warpbook::primitives PROPERTIES INTERFACE_LINK_LIBRARIES CCCL::CUB)
include("${CMAKE_CURRENT_LIST_DIR}/checks.cmake")
