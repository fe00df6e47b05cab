# Joins the headers of the harness that a sample uses into one test_util.h. `root` is the checkout.

set(harness_include "#include \"(test_util[/.][^\"]*)\"\n")

# Sets `out` to `text`, with each header of the harness in place of the first line that includes it.
# The headers that are already there are in `joined`, which grows.
function(expand_harness out text)
  set(expanded "")
  while(text MATCHES "${harness_include}")
    set(header "${CMAKE_MATCH_1}")
    string(FIND "${text}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${end} -1 text)
    string(APPEND expanded "${before}")
    if(NOT header IN_LIST joined)
      list(APPEND joined "${header}")
      file(READ "${root}/common/${header}" contents)
      string(REPLACE "#pragma once\n" "" contents "${contents}")
      expand_harness(contents "${contents}")
      string(APPEND expanded "\n${contents}\n")
    endif()
  endwhile()
  set(${out} "${expanded}${text}" PARENT_SCOPE)
  set(joined "${joined}" PARENT_SCOPE)
endfunction()

# Sets `out` to one header that has the effect of the lines in `code` that include the harness.
function(join_harness out code)
  string(REGEX MATCHALL "${harness_include}" lines "${code}")
  list(JOIN lines "" lines)
  set(joined "")
  expand_harness(text "${lines}")
  string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
  set(${out} "// The parts of Warpbook's harness that this sample uses.\n#pragma once\n${text}" PARENT_SCOPE)
endfunction()

# Sets `out` to `code`, with one line that includes test_util.h in place of those for the harness.
function(include_joined_harness out code)
  string(REGEX REPLACE "(${harness_include})+" "#include \"test_util.h\"\n" code "${code}")
  set(${out} "${code}" PARENT_SCOPE)
endfunction()
