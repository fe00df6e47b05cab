# A C++ project of somebody else's, with CUDA in one folder only.
cmake_minimum_required(VERSION 3.25)
project(cxx_consumer LANGUAGES CXX)
add_subdirectory("${WARPBOOK}" warpbook)
add_subdirectory(gpu)

enable_testing()
warpbook_add_check(declared_later COMMAND show "a;b" "" c STDOUT show.stdout)
add_executable(show show.cpp)
target_link_libraries(show PRIVATE warpbook::host_util)
warpbook_add_check(declared_earlier COMMAND show "a;b" "" c STDOUT show.stdout)
