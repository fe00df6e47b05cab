# The chores of the tests that are written as trials. They are compiled once, by the C++ compiler,
# since nvcc would parse them three times for each test.
set(sources sorted.cpp trial.cpp trials.cpp values.cpp)
add_library(warpbook_trials STATIC ${sources} launches.cpp lengths.cpp)
target_link_libraries(warpbook_trials PUBLIC warpbook_test_util)
add_library(warpbook_trials_cpu STATIC ${sources})
target_compile_definitions(warpbook_trials_cpu PRIVATE WARPBOOK_NO_CUDA)

foreach(library IN ITEMS warpbook_trials warpbook_trials_cpu)
  target_link_libraries(${library} PUBLIC warpbook_host_util warpbook_test_support
                        PRIVATE warpbook_warnings)
  target_compile_options(${library} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

if(WARPBOOK_DEVICE_TESTS)
  add_subdirectory(sort)
endif()
