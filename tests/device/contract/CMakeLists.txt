add_library(contract_suite STATIC cases.cpp held_gpu.cu)
target_link_libraries(contract_suite PRIVATE warpbook_test_util warpbook_test_support warpbook_warnings)
target_compile_options(contract_suite PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Og>)

# Stops unless `file` mentions the primitive's header.
function(require_mention primitive file)
  file(READ "${PROJECT_SOURCE_DIR}/${file}" text)
  if(NOT text MATCHES "device/${primitive}\\.cuh")
    message(FATAL_ERROR "${file} lacks device/${primitive}.cuh. CONTRIBUTING.md says how to add a primitive.")
  endif()
endfunction()

# Other tests of these are in the quick set.
set(too_slow_for_quick histogram quantile radix_sort runs sampling segmented_reduce segmented_scan
                       segmented_sort select top_k)

# Each header of warpbook/device/ is a primitive, and has a program here.
string(REGEX REPLACE "([[*?])" "[\\1]" root "${PROJECT_SOURCE_DIR}")
file(GLOB headers CONFIGURE_DEPENDS "${root}/common/warpbook/device/*.cuh")
foreach(header IN LISTS headers)
  cmake_path(GET header STEM primitive)
  set(program test_contract_${primitive})
  if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${program}.cu")
    message(FATAL_ERROR "tests/device/contract/${program}.cu is missing. CONTRIBUTING.md says how to "
                        "add a primitive.")
  endif()
  require_mention(${primitive} docs/primitives.md)
  require_mention(${primitive} tests/device/contract/linking/every_primitive.cu)
  require_mention(${primitive} tests/packaging/headers/debug_build.cu)

  set(labels LABELS quick)
  if(primitive IN_LIST too_slow_for_quick)
    set(labels "")
  endif()
  # The largest cases are an entry apart, so that CTest shows a skip on a GPU with too little memory.
  warpbook_add_device_test(${primitive} BUNDLE all ARGS --size=1000000000 LIBRARIES contract_suite ${labels})
  _warpbook_start_early(test.contract.${primitive})
  _warpbook_add_run(test.contract.${primitive}_past_32_bits ${program} ARGS --filter past_32_bits
                    STDOUT ${program}.past_32_bits.stdout LABELS gpu test contract large)
endforeach()

warpbook_add_device_test(workspace BUNDLE all ARGS --size=1000000000)
_warpbook_add_run(test.contract.workspace_half_of_the_gpu test_contract_workspace ARGS --filter half_of_the_gpu
                  STDOUT test_contract_workspace.half_of_the_gpu.stdout LABELS gpu test contract large)
warpbook_add_device_test(shared_limit BUNDLE all)
warpbook_add_check(test.contract.layers LABELS cpu test contract
                   COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}/common"
                           -P "${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake")
add_subdirectory(linking)
