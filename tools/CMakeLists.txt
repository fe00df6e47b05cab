# The programs that are shipped beside the suite.

# They spend their time waiting for other programs.
string(REPLACE "-O3" "-O1" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Lets them, and their tests, include "runner/..." and "accept/...".
add_library(warpbook_tool_headers INTERFACE)
target_include_directories(warpbook_tool_headers INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

add_subdirectory(runner)
add_subdirectory(accept)
configure_file(report/warpbook_report.py "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warpbook_report" @ONLY
               NEWLINE_STYLE UNIX FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
               GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
