# The programs that are shipped beside the suite.

# Lets them, and their tests, include "runner/..." and "accept/...".
add_library(warpbook_tool_headers INTERFACE)
target_include_directories(warpbook_tool_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

add_subdirectory(runner)
add_subdirectory(accept)
