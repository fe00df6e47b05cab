# warpbook::NAME, over this folder's headers. An installed copy has the same names.
function(_warpbook_add_library name)
  add_library(warpbook_${name} INTERFACE)
  add_library(warpbook::${name} ALIAS warpbook_${name})
  set_target_properties(warpbook_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(warpbook_${name} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
  # A project may have only one of the two languages.
  target_compile_features(warpbook_${name} INTERFACE $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>
                          $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)
  target_link_libraries(warpbook_${name} INTERFACE ${ARGN})
endfunction()

# The part of test_util/ and reference/ that is plain C++.
_warpbook_add_library(host_util)

# The same kind of runtime as CMake gives the program's .cu files.
set(wants_shared $<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>)
_warpbook_add_library(test_util $<IF:${wants_shared},CUDA::cudart,CUDA::cudart_static>)

# Not CCCL::CCCL, which would also choose the program's Thrust back end. CMake cannot export a link
# to CCCL, so warpbook-config.cmake makes it again.
_warpbook_add_library(primitives $<BUILD_INTERFACE:CCCL::CUB>)
