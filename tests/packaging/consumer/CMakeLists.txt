# A project of somebody else's. WAY says how it gets Warpbook.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(consumer LANGUAGES CUDA)

if(WAY STREQUAL "find_package")
  find_package(warpbook 0.1 REQUIRED)
elseif(WAY STREQUAL "FetchContent")
  include(FetchContent)
  FetchContent_Declare(warpbook GIT_REPOSITORY "${WARPBOOK_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(warpbook)
else()
  add_subdirectory(warpbook EXCLUDE_FROM_ALL)
endif()

add_executable(sum sum.cu)
target_link_libraries(sum PRIVATE warpbook::primitives warpbook::test_util)

enable_testing()
warpbook_add_check(sum COMMAND sum STDOUT sum.stdout LABELS gpu)
warpbook_add_check(greeting COMMAND echo Hello STDOUT greeting.stdout)
