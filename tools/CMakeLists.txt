# The programs that are shipped beside the suite.

# They spend their time waiting for other programs.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Lets them, and their tests, include "runner/..." and "accept/...".
add_library(warpbook_tool_headers INTERFACE)
target_include_directories(warpbook_tool_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

add_subdirectory(runner)
add_subdirectory(accept)
add_subdirectory(report)
