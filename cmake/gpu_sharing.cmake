# Sharing a node's GPUs among the tests of `ctest -j`, through CTest's resource groups.
# The runner shows each test the one GPU that CTest gave it.

set(_warpbook_slots_per_gpu 8)

# Has CTest read resource_file.cmake at the start of each run. `counter` prints the number of GPUs.
function(_warpbook_share_gpus counter)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/share_gpus.cmake")
  file(GENERATE OUTPUT "${script}" CONTENT "\
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/resource_file.cmake]==])
_warpbook_use_resource_file([==[${counter}]==] ${_warpbook_slots_per_gpu})
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

function(_warpbook_take_gpu test labels)
  set(slots 1)
  if("large" IN_LIST labels)
    set(slots ${_warpbook_slots_per_gpu})
  endif()
  set_tests_properties("${test}" PROPERTIES RESOURCE_GROUPS warpbook_gpus:${slots})
endfunction()
