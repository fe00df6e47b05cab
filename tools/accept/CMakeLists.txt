set(has_all_tests false)
if(WARPBOOK_DEVICE_TESTS AND NOT _warpbook_is_limited)
  set(has_all_tests true)
endif()

find_package(Threads REQUIRED)
add_executable(warpbook_accept warpbook_accept.cpp)
target_link_libraries(warpbook_accept PRIVATE warpbook_test_util warpbook_tool_headers warpbook_warnings
                                              Threads::Threads)
target_compile_definitions(warpbook_accept PRIVATE "BUILT_WARPBOOK=\"${PROJECT_VERSION}\""
  BUILT_DEVICE_TESTS=${has_all_tests}
  "BUILT_CCCL=\"${CCCL_VERSION_MAJOR}.${CCCL_VERSION_MINOR}.${CCCL_VERSION_PATCH}\"")
