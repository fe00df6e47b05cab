# The harness's definitions as a library, for Warpbook's own samples, tests and benchmarks. Left in
# the headers, they cost nvcc some seconds for each program. Users' programs get the headers alone.
add_library(warpbook_compiled_harness STATIC EXCLUDE_FROM_ALL common/test_util/impl/with_cuda.cpp
            common/test_util/impl/without_cuda.cpp)
target_compile_definitions(warpbook_compiled_harness PUBLIC WARPBOOK_DETAIL_COMPILED_HARNESS)
set_target_properties(warpbook_compiled_harness PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(warpbook_compiled_harness PRIVATE $<$<CONFIG:Release>:-O1>)
target_include_directories(warpbook_compiled_harness SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(warpbook_compiled_harness PRIVATE warpbook_host_util warpbook_warnings)
