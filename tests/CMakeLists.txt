# Lets a test include "support/..." and its neighbours by their path from here.
add_library(warpbook_test_support INTERFACE)
target_include_directories(warpbook_test_support INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

# Most tests' host code takes far longer to optimise than to run. The kernels stay the same.
string(REPLACE "-O3" "-Xcompiler=-Og" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")

link_libraries(warpbook_compiled_harness)
add_subdirectory(support)

if(WARPBOOK_DEVICE_TESTS)
  add_subdirectory(device)
  if(NOT WARPBOOK_HOST_ONLY)  # These start the GPU programs, which take minutes to build.
    add_subdirectory(usage)
  endif()
  add_subdirectory(compile_errors)
  add_subdirectory(numpy)
  if(WARPBOOK_HOST_ONLY)
    _warpbook_report("Device tests" "only those that run on the CPU")
  else()
    _warpbook_report("Device tests" "built")
  endif()
else()
  _warpbook_report("Device tests" "left out: WARPBOOK_DEVICE_TESTS is OFF")
endif()

if(WARPBOOK_HOST_TESTS)
  add_subdirectory(host)
else()
  _warpbook_report("Host tests" "left out: WARPBOOK_HOST_TESTS is OFF")
endif()

if(WARPBOOK_PACKAGING_TESTS OR WARPBOOK_FULL)
  add_subdirectory(packaging)
  add_subdirectory(docs)
else()
  _warpbook_report("Packaging tests" "left out: WARPBOOK_PACKAGING_TESTS is OFF")
endif()

if((WARPBOOK_MUTANTS OR WARPBOOK_SANITIZE) AND NOT WARPBOOK_DEVICE_TESTS)
  message(FATAL_ERROR "WARPBOOK_MUTANTS and WARPBOOK_SANITIZE need WARPBOOK_DEVICE_TESTS.")
endif()
if(WARPBOOK_MUTANTS)
  add_subdirectory(mutants)
endif()
if(WARPBOOK_SANITIZE)
  add_subdirectory(sanitize)
endif()
