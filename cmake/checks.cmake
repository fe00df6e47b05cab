# Declaring CTest entries that go through the runner, and the summary that closes a CTest run.
cmake_policy(VERSION 3.25...4.0)  # Other projects read this file too.
include("${CMAKE_CURRENT_LIST_DIR}/gpu_sharing.cmake")

# A CMake list would split a word at a semicolon, and drop an empty one.
function(_warpbook_keep_whole out word)
  string(REPLACE ";" "$<SEMICOLON>" word "${word}")
  if(word STREQUAL "")
    set(word "$<0:>")
  endif()
  set(${out} "${word}" PARENT_SCOPE)
endfunction()

# warpbook_add_check(NAME COMMAND program [argument...] [LABELS label...]
#                    [STDOUT file] [EXIT_CODE n] [STDERR_CONTAINS text] [TIMEOUT seconds])
#
# Passes if the program, a target or a path, exits with n (default 0) and writes exactly what the
# file expects. Exit code 77 is a skip.
function(warpbook_add_check name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "STDOUT;EXIT_CODE;STDERR_CONTAINS;TIMEOUT"
                        "COMMAND;LABELS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "warpbook_add_check(${name}) needs a COMMAND, and a value for each keyword. "
                        "Not understood: ${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  set(command "")
  foreach(word IN LISTS arg_COMMAND)
    if(NOT command STREQUAL "")
      _warpbook_keep_whole(word "${word}")
    elseif(TARGET "${word}")
      set(word "$<TARGET_FILE:${word}>")
    elseif(word MATCHES "^[A-Za-z0-9_.:+-]+$")  # As in add_test, the target may be declared later.
      set(is_target "$<TARGET_EXISTS:${word}>")
      set(word "$<${is_target}:$<TARGET_FILE:${word}>>$<$<NOT:${is_target}>:${word}>")
    endif()
    list(APPEND command "${word}")
  endforeach()

  if(COMMAND _warpbook_admit)
    _warpbook_admit(is_admitted "${arg_LABELS}" "${command}")
    if(NOT is_admitted)
      return()
    endif()
  endif()

  set(kind cpu)
  if("gpu" IN_LIST arg_LABELS)
    set(kind gpu)
  endif()
  string(MD5 record "${name}")  # A name may hold a slash, or be too long for a file's.
  _warpbook_keep_whole(whole_name "${name}")
  set(flags "--record=${CMAKE_BINARY_DIR}/Testing/verdicts/${kind}/${record}" "--name=${whole_name}")
  if(kind STREQUAL "gpu")
    list(APPEND flags --gpu)
  endif()
  if(DEFINED arg_STDOUT)
    cmake_path(ABSOLUTE_PATH arg_STDOUT)
    list(APPEND flags "--stdout=${arg_STDOUT}")
  endif()
  if(DEFINED arg_EXIT_CODE)
    list(APPEND flags "--exit-code=${arg_EXIT_CODE}")
  endif()
  if(DEFINED arg_STDERR_CONTAINS)
    _warpbook_keep_whole(text "${arg_STDERR_CONTAINS}")
    list(APPEND flags "--stderr-contains=${text}")
  endif()
  if(NOT DEFINED arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()

  # Another project builds the runner only once it declares a check.
  if(TARGET warpbook_run)
    set_target_properties(warpbook_run PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
  add_test(NAME "${name}" COMMAND $<TARGET_FILE:warpbook::run> ${flags} -- ${command})
  set_tests_properties("${name}" PROPERTIES
                       LABELS "${arg_LABELS}" SKIP_RETURN_CODE 77 TIMEOUT ${arg_TIMEOUT})
  set_property(TEST "${name}" PROPERTY _warpbook_flags ${flags})
  set_property(TEST "${name}" PROPERTY _warpbook_command ${command})
  if(kind STREQUAL "gpu")
    _warpbook_take_gpu("${name}" "${arg_LABELS}")
  endif()
  if(COMMAND _warpbook_watch_folder)
    _warpbook_watch_folder()
  endif()
endfunction()

# CTest says "100% tests passed" even if every test was skipped, so it gets a last word of ours.
function(warpbook_enable_summary)
  set(verdicts "${CMAKE_BINARY_DIR}/Testing/verdicts")
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/CTestCustom.cmake" @ONLY CONTENT [=[
set(CTEST_CUSTOM_PRE_TEST [["@CMAKE_COMMAND@" -E rm -rf "@verdicts@"]])
set(CTEST_CUSTOM_POST_TEST
    [["@CMAKE_COMMAND@" "-DVERDICTS=@verdicts@" -P "@CMAKE_CURRENT_FUNCTION_LIST_DIR@/summary.cmake"]])
]=])
endfunction()
