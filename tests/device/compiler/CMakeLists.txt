# All that needs no GPU. tests/host/test_expressions.cpp tries it on the host's compiler.
add_library(compiler_expressions STATIC expression.cpp float_operations.cpp generator.cpp
            integer_intrinsics.cpp integer_operations.cpp known_defects.cpp operations.cpp report.cpp
            search.cpp shrinker.cpp source.cpp types.cpp)
find_package(Threads REQUIRED)
target_link_libraries(compiler_expressions PUBLIC warpbook_host_util warpbook_test_support Threads::Threads
                      PRIVATE warpbook_warnings)
target_compile_options(compiler_expressions PRIVATE -frounding-math $<$<CONFIG:Release>:-Og>)

add_executable(write_fixed_set write_fixed_set.cpp)
target_link_libraries(write_fixed_set PRIVATE compiler_expressions warpbook_warnings)
set_target_properties(write_fixed_set PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_custom_command(OUTPUT fixed_set.cu COMMAND write_fixed_set --output fixed_set.cu DEPENDS write_fixed_set)

add_library(compiler_kernels STATIC gpu_compilers.cpp fixed_set.cu)
target_link_libraries(compiler_kernels PUBLIC compiler_expressions warpbook_test_util CUDA::nvrtc
                      PRIVATE warpbook_warnings)
# Random expressions compare unsigned values with 0, shift by 0, and so on.
set_source_files_properties(fixed_set.cu PROPERTIES COMPILE_OPTIONS "--fmad=false;--disable-warnings;-Xcompiler=-O0")

# The seed is given, so that the acceptance's repeats keep it: a new defect says nothing of the node.
warpbook_add_device_test(expressions LIBRARIES compiler_kernels ARGS --seed=1 LABELS quick)
_warpbook_start_early(test.compiler.expressions)
warpbook_add_device_test(primitives)
