# Declaring CTest entries that go through the runner, and the summary that closes a CTest run.
cmake_policy(VERSION 3.25...4.0)  # Other projects read this file too.
include("${CMAKE_CURRENT_LIST_DIR}/arguments.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpu_sharing.cmake")

# Sets `out` to the labels among `words`, each of which may be a list.
function(_warpbook_read_labels out call words)
  string(REPLACE "$<SEMICOLON>" ";" labels "${words}")
  foreach(label IN LISTS labels)
    _warpbook_restore(shown "${label}")
    _warpbook_keep_whole(whole "${shown}")
    string(TOUPPER "${label}" capitals)
    if(NOT whole STREQUAL shown OR NOT label STREQUAL shown)
      _warpbook_refuse("${call}" "\"${shown}\" cannot be a label. CTest loses one that is empty, \
has an unpaired bracket, or ends in a backslash.")
    elseif(capitals MATCHES "\\.STDOUT$|^(STDOUT|STDERR_CONTAINS|EXIT_CODE)$" OR label MATCHES "STD(OUT|ERR)")
      _warpbook_refuse("${call}" "\"${label}\" is among the LABELS, where it checks nothing. \
Write STDOUT, STDERR_CONTAINS or EXIT_CODE, in capitals, before what is expected.")
    endif()
  endforeach()
  set(${out} "${labels}" PARENT_SCOPE)
endfunction()

# Sets `out` to the command, with the file of its first word if that is a target.
function(_warpbook_resolve_program out command)
  list(POP_FRONT command program)
  if(TARGET "${program}")
    get_target_property(type "${program}" TYPE)
    if(NOT type STREQUAL "UTILITY")  # The families `printf` and `python` have such targets.
      set(program "$<TARGET_FILE:${program}>")
    endif()
  elseif(program MATCHES "^[A-Za-z0-9_.:+-]+$")  # As in add_test, the target may be declared later.
    set(is_target "$<TARGET_EXISTS:${program}>")
    set(program "$<${is_target}:$<TARGET_FILE:${program}>>$<$<NOT:${is_target}>:${program}>")
  endif()
  set(${out} "${program}" ${command} PARENT_SCOPE)
endfunction()

# Sets `out` to the runner's flags, from the arguments of the warpbook_add_check that calls it.
function(_warpbook_runner_flags out name kind)
  # A name may hold a slash, be too long for a file's, or be used in another folder too.
  string(MD5 record "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  _warpbook_keep_literal(record "--record=${CMAKE_BINARY_DIR}/Testing/verdicts/${kind}/${record}")
  _warpbook_keep_literal(name "--name=${name}")
  set(flags "${record}" "${name}")
  if(kind STREQUAL "gpu")
    list(APPEND flags --gpu)
    if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND CMAKE_CUDA_COMPILER_VERSION MATCHES "^[0-9]+")
      list(APPEND flags --cuda-major=${CMAKE_MATCH_0})
    endif()
  endif()
  if(DEFINED arg_STDOUT)
    _warpbook_restore(file "${arg_STDOUT}")
    cmake_path(ABSOLUTE_PATH file)
    _warpbook_keep_whole(flag "--stdout=${file}")
    list(APPEND flags "${flag}")
  endif()
  if(DEFINED arg_EXIT_CODE)
    list(APPEND flags "--exit-code=${arg_EXIT_CODE}")
  endif()
  if(DEFINED arg_STDERR_CONTAINS)
    list(APPEND flags "--stderr-contains=${arg_STDERR_CONTAINS}")
  endif()
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# warpbook_add_check(NAME COMMAND program [argument...] [LABELS label...]
#                    [STDOUT file] [EXIT_CODE n] [STDERR_CONTAINS text] [TIMEOUT seconds])
#
# Passes if the program, a target or a path, exits with n (default 0) and writes exactly what the
# file expects. Exit code 77 is a skip.
function(warpbook_add_check name)
  _warpbook_parse_arguments(1 "" "STDOUT;EXIT_CODE;STDERR_CONTAINS;TIMEOUT" "COMMAND;LABELS")
  if(NOT DEFINED arg_TIMEOUT)
    set(arg_TIMEOUT 300)
  endif()
  if(name STREQUAL "" OR name MATCHES "[\r\n]")
    _warpbook_refuse("${call}" "The name must be one line, and not empty.")
  elseif(NOT DEFINED arg_COMMAND)
    _warpbook_refuse("${call}" "COMMAND is missing.")
  elseif(NOT arg_TIMEOUT MATCHES "^[0-9]*\\.?[0-9]+$" OR arg_TIMEOUT EQUAL 0)
    _warpbook_refuse("${call}" "TIMEOUT takes a number of seconds above 0, and not \"${arg_TIMEOUT}\".")
  elseif(DEFINED arg_EXIT_CODE AND (NOT arg_EXIT_CODE MATCHES "^[0-9]+$" OR arg_EXIT_CODE GREATER 255))
    _warpbook_refuse("${call}" "EXIT_CODE takes a number from 0 to 255, and not \"${arg_EXIT_CODE}\".")
  endif()
  string(REPLACE "$<SEMICOLON>" ";" capitals "${arg_COMMAND}")
  string(TOUPPER "${capitals}" capitals)
  if(NOT DEFINED arg_STDOUT AND capitals MATCHES ";[A-Z_]*(STDOUT|EXPECT)[A-Z_]*;[^;]*\\.STDOUT(;|$)")
    _warpbook_refuse("${call}" "A .stdout file is among the arguments, where it checks nothing. \
Write STDOUT before it, in capitals and without quotes.")
  endif()
  _warpbook_read_labels(labels "${call}" "${arg_LABELS}")
  _warpbook_resolve_program(command "${arg_COMMAND}")

  if(COMMAND _warpbook_admit)
    _warpbook_admit(is_admitted "${labels}" "${command}")
    if(NOT is_admitted)
      return()
    endif()
  endif()

  set(kind cpu)
  if("gpu" IN_LIST labels)
    set(kind gpu)
  endif()
  _warpbook_runner_flags(flags "${name}" ${kind})

  # Another project builds the runner only once it declares a check.
  if(TARGET warpbook_run)
    set_target_properties(warpbook_run PROPERTIES EXCLUDE_FROM_ALL OFF)
  endif()
  add_test(NAME "${name}" COMMAND $<TARGET_FILE:warpbook::run> ${flags} -- ${command})
  set_tests_properties("${name}" PROPERTIES
                       LABELS "${labels}" SKIP_RETURN_CODE 77 TIMEOUT ${arg_TIMEOUT})
  set_property(TEST "${name}" PROPERTY _warpbook_flags ${flags})
  set_property(TEST "${name}" PROPERTY _warpbook_command ${command})
  if(kind STREQUAL "gpu")
    _warpbook_take_gpu("${name}" "${labels}")
  endif()
endfunction()

# CTest says "100% tests passed" even if every test was skipped, so it gets a last word of ours.
function(warpbook_enable_summary)
  if(ARGC GREATER 0)
    _warpbook_refuse(warpbook_enable_summary "It takes no arguments.")
  endif()
  set(verdicts "${CMAKE_BINARY_DIR}/Testing/verdicts")
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/CTestCustom.cmake" @ONLY CONTENT [=[
set(CTEST_CUSTOM_PRE_TEST [["@CMAKE_COMMAND@" -E rm -rf "@verdicts@"]])
set(CTEST_CUSTOM_POST_TEST
    [["@CMAKE_COMMAND@" "-DVERDICTS=@verdicts@" -P "@CMAKE_CURRENT_FUNCTION_LIST_DIR@/summary.cmake"]])
]=])
endfunction()
