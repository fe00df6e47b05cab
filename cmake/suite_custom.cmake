# The installed suite's CTestCustom.cmake: warpbook_enable_summary, with no path of the build node.
set(CTEST_CUSTOM_PRE_TEST "\"${CMAKE_COMMAND}\" -E rm -rf Testing/verdicts")
set(CTEST_CUSTOM_POST_TEST "\"${CMAKE_COMMAND}\" -DVERDICTS=Testing/verdicts -P summary.cmake")
