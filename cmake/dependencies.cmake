# GoogleTest and Google Benchmark: the installed copy, else a download of a pinned release.
# Nothing is looked for or fetched until a folder asks for it.
include(FetchContent)

set(INSTALL_GTEST OFF)
FetchContent_Declare(GTest SYSTEM
                     GIT_REPOSITORY https://github.com/google/googletest.git
                     GIT_TAG v1.15.2 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS 1.11 CONFIG GLOBAL)

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(BENCHMARK_ENABLE_WERROR OFF)
FetchContent_Declare(benchmark SYSTEM
                     GIT_REPOSITORY https://github.com/google/benchmark.git
                     GIT_TAG v1.9.1 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS 1.7 CONFIG GLOBAL)

function(_warpbook_use_dependency name part)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR downloaded)
  if(downloaded)
    _warpbook_report("${part}" "built, with a downloaded ${name}")
  else()
    _warpbook_report("${part}" "built, with the installed ${name}")
  endif()
endfunction()
