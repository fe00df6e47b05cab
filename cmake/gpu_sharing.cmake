# Sharing a node's GPUs among the tests of `ctest -j`, through CTest's resource groups.
# The runner shows each test the one GPU that CTest gave it.

set_property(GLOBAL PROPERTY _warpbook_slots_per_gpu 8)

# Each `gpu` check that is declared after this gets a GPU from CTest, which spreads them over the node.
function(warpbook_enable_gpu_sharing)
  if(ARGC GREATER 0)
    _warpbook_refuse(warpbook_enable_gpu_sharing "It takes no arguments.")
  endif()
  get_property(unshared GLOBAL PROPERTY _warpbook_unshared_check)
  if(NOT "${unshared}" STREQUAL "")
    message(FATAL_ERROR "Call warpbook_enable_gpu_sharing() before any gpu check, such as ${unshared}.")
  endif()
  if(TARGET warpbook_run)
    set_target_properties(warpbook_run PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
  _warpbook_share_gpus($<TARGET_FILE:warpbook::run> --count-gpus)
endfunction()

# Has CTest read resource_file.cmake at the start of each run. `counter`, given the arguments that
# follow, prints the number of GPUs.
function(_warpbook_share_gpus counter)
  # For each folder that asks, since CTest may be started in any of them.
  get_property(is_shared DIRECTORY PROPERTY _warpbook_shares_gpus)
  if(is_shared)
    return()
  endif()
  set_property(DIRECTORY PROPERTY _warpbook_shares_gpus ON)
  set_property(GLOBAL PROPERTY _warpbook_shares_gpus ON)
  get_property(slots GLOBAL PROPERTY _warpbook_slots_per_gpu)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/share_gpus")
  set(this_script "${script}.cmake")
  get_property(has_many_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_many_configurations)  # Each has its own copy of the counter.
    set(this_script "${script}-$<UPPER_CASE:$<CONFIG>>.cmake")
    file(WRITE "${script}.cmake" "\
string(TOUPPER \"\${CTEST_CONFIGURATION_TYPE}\" configuration)
include(\"\${CMAKE_CURRENT_LIST_DIR}/share_gpus-\${configuration}.cmake\" OPTIONAL)
")
  endif()
  file(GENERATE OUTPUT "${this_script}" CONTENT "\
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/resource_file.cmake]==])
_warpbook_use_resource_file([==[${counter}]==] ${slots} ${ARGN})
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()

function(_warpbook_take_gpu test labels)
  get_property(is_shared GLOBAL PROPERTY _warpbook_shares_gpus)
  if(NOT is_shared)
    set_property(GLOBAL PROPERTY _warpbook_unshared_check "${test}")
    return()
  endif()
  set(slots 1)
  if("large" IN_LIST labels)
    get_property(slots GLOBAL PROPERTY _warpbook_slots_per_gpu)
  endif()
  set_tests_properties("${test}" PROPERTIES RESOURCE_GROUPS warpbook_gpus:${slots})
endfunction()
