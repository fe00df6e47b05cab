# The part of test_util/ and reference/ that is plain C++.
add_library(warpbook_host_util INTERFACE)
target_include_directories(warpbook_host_util INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(warpbook_host_util INTERFACE cxx_std_17)

add_library(warpbook_test_util INTERFACE)
target_link_libraries(warpbook_test_util INTERFACE warpbook_host_util CUDA::cudart_static)

add_library(warpbook_primitives INTERFACE)
target_include_directories(warpbook_primitives INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(warpbook_primitives INTERFACE cuda_std_17)
target_link_libraries(warpbook_primitives INTERFACE CCCL::CCCL)

# For our own programs only.
add_library(warpbook_warnings INTERFACE)
target_compile_options(warpbook_warnings INTERFACE
                       "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
                       "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wshadow>")
