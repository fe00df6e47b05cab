_warpbook_use_dependency(GTest "Host tests")

# Parsing GoogleTest takes longer than most tests' own code, and optimising its macros is slow.
add_compile_options(-Og)
file(CONFIGURE OUTPUT gtest_headers.cpp CONTENT "")
add_library(gtest_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/gtest_headers.cpp")
target_link_libraries(gtest_headers PRIVATE warpbook_warnings GTest::gtest_main GTest::gmock)
target_precompile_headers(gtest_headers PRIVATE <gmock/gmock.h> <gtest/gtest.h> <complex> <filesystem> <fstream>)

function(add_host_test name)
  add_executable(test_${name} test_${name}.cpp)
  target_link_libraries(test_${name} PRIVATE warpbook_host_util warpbook_test_support warpbook_warnings
                                             warpbook_tool_headers GTest::gtest_main GTest::gmock ${ARGN})
  target_precompile_headers(test_${name} REUSE_FROM gtest_headers)
  warpbook_add_check(test.harness.${name} COMMAND test_${name} LABELS cpu test harness)
endfunction()

add_host_test(options)
add_host_test(program)
add_host_test(gpu_presence)
add_host_test(checks)
add_host_test(inputs)
add_host_test(float16 warpbook_test_util)
add_host_test(capture)
add_host_test(npy)
add_host_test(grouped_data warpbook_test_util)
add_host_test(cuda_errors warpbook_test_util CUDA::cufft CUDA::cublas)
add_host_test(log_text warpbook_test_util)
add_host_test(log_contents warpbook_test_util)
add_host_test(references)
add_host_test(pipeline_check)
add_host_test(ladder_report)
add_host_test(cases)
add_host_test(multiprocessors)
if(WARPBOOK_DEVICE_TESTS)
  add_host_test(expressions compiler_expressions)
  target_compile_definitions(test_expressions PRIVATE "HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\"")
endif()
add_host_test(expected_stdout)
add_host_test(runner)
add_library(stand_in_driver SHARED stand_in_driver.cpp)
set_target_properties(stand_in_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY driver)
add_dependencies(test_runner stand_in_driver)
target_compile_definitions(test_runner PRIVATE
                           "STAND_IN_DRIVER=\"$<TARGET_FILE_DIR:stand_in_driver>\""
                           "RUNNER=\"$<TARGET_FILE:warpbook_run>\""
                           "CMAKE=\"${CMAKE_COMMAND}\""
                           "CTEST=\"${CMAKE_CTEST_COMMAND}\""
                           "GENERATOR=\"${CMAKE_GENERATOR}\""
                           "FIXTURE=\"${CMAKE_CURRENT_SOURCE_DIR}/ctest_fixture\"")
add_host_test(acceptance)
target_compile_definitions(test_acceptance PRIVATE
                           "RUNNER=\"$<TARGET_FILE:warpbook_run>\""
                           "EXAMPLE_REPORT=\"${CMAKE_CURRENT_SOURCE_DIR}/report_example.json\"")
cmake_path(GET CMAKE_CTEST_COMMAND PARENT_PATH ctest_folder)
_warpbook_set_if_declared(test.harness.acceptance ENVIRONMENT_MODIFICATION
                          "PATH=path_list_prepend:${ctest_folder}")

find_program(WARPBOOK_PYTHON python3 DOC "The Python that runs the tests")
if(WARPBOOK_PYTHON)
  warpbook_add_check(test.harness.warpbook_report LABELS cpu test harness
                     COMMAND "${WARPBOOK_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_warpbook_report.py"
                             "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warpbook_report")
endif()

warpbook_add_check(test.harness.architectures LABELS cpu test harness
                   COMMAND "${CMAKE_COMMAND}" -P
                           "${CMAKE_CURRENT_SOURCE_DIR}/test_architectures.cmake")

# A planted fault that cannot be applied as written is an error.
function(expect_stale_fault name old new)
  warpbook_add_check(test.harness.${name} EXIT_CODE 1 STDERR_CONTAINS "no longer applies"
                     LABELS cpu test harness
                     COMMAND "${CMAKE_COMMAND}" -DOLD=${old} -DNEW=${new} -P
                             "${CMAKE_CURRENT_SOURCE_DIR}/plant_in_licence.cmake")
endfunction()
expect_stale_fault(fault_absent __global__ __device__)
expect_stale_fault(fault_ambiguous Software Hardware)
expect_stale_fault(fault_without_effect sublicense sublicense)
