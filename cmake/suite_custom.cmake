# The installed suite's CTestCustom.cmake: warpbook_enable_summary, with no path of the build node.
file(READ_SYMLINK /proc/self/exe ctest)  # CTest does not set CMAKE_COMMAND here.
get_filename_component(cmake_bin "${ctest}" DIRECTORY)
set(CTEST_CUSTOM_PRE_TEST "\"${cmake_bin}/cmake\" -E rm -rf Testing/verdicts")
set(CTEST_CUSTOM_POST_TEST "\"${cmake_bin}/cmake\" -DVERDICTS=Testing/verdicts -P summary.cmake")
