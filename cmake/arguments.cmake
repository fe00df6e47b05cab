# Reading the arguments of Warpbook's functions. Each word arrives whole, and whatever is not
# understood stops the configure: cmake_parse_arguments would let a check lose its expectations.

# A CMake list drops an empty word, splits one at a semicolon, and joins it to the next after a
# backslash or an unpaired bracket. Generator expressions make it safe, and vanish when it is used.
function(_warpbook_keep_whole out word)
  string(REPLACE ";" "$<SEMICOLON>" word "${word}")
  set(partners "")
  if(word MATCHES "[][]")
    string(REGEX REPLACE "[^][]" "" partners "${word}")
    while(partners MATCHES "\\[]|]\\[")
      string(REGEX REPLACE "\\[]|]\\[" "" partners "${partners}")
    endwhile()
    if(partners MATCHES "]")
      string(REPLACE "]" "[" partners "${partners}")
    else()
      string(REPLACE "[" "]" partners "${partners}")
    endif()
  endif()
  if(word STREQUAL "" OR word MATCHES "\\\\$" OR NOT partners STREQUAL "")
    string(APPEND word "$<0:${partners}>")
  endif()
  set(${out} "${word}" PARENT_SCOPE)
endfunction()

# The same for a text, such as a name, in which `$<` starts no generator expression.
function(_warpbook_keep_literal out text)
  string(REPLACE "$<" "$<1:$><" text "${text}")
  _warpbook_keep_whole(text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Undoes either of those.
function(_warpbook_restore out word)
  string(REGEX REPLACE "\\$<0:[][]*>$" "" word "${word}")
  string(REPLACE "$<SEMICOLON>" ";" word "${word}")
  string(REPLACE "$<1:$><" "$<" word "${word}")
  set(${out} "${word}" PARENT_SCOPE)
endfunction()

# Stops the configure. `call` names the caller's function. CMake does not wrap an indented line.
function(_warpbook_refuse call cause)
  message(FATAL_ERROR "${call}:\n  ${cause}")
endfunction()

# Whether the word is one of `keywords` with one slip of the hand, or a keyword of add_test's kind.
function(_warpbook_resembles_keyword out word keywords)
  set(${out} OFF PARENT_SCOPE)
  if(NOT word MATCHES "^[A-Z][A-Za-z0-9_:=-]+$")
    return()
  endif()
  set(patterns "STD[_-]?(OUT|ERR|IN)[A-Z_-]*" "EXIT_[A-Z_]*CODE" "[A-Z]+_REGULAR_EXPRESSION" ARGS
               BUILD_DEPENDS COMMAND_EXPAND_LISTS CONFIGURATIONS ENVIRONMENT PROPERTIES WILL_FAIL
               WORKING_DIRECTORY)
  list(FILTER keywords INCLUDE REGEX ".....")  # Too many words are close to a shorter one.
  foreach(keyword IN LISTS keywords)
    set(before "")
    while(keyword MATCHES "^(.)(.?)(.*)$")
      list(APPEND patterns "${before}.?.?${CMAKE_MATCH_2}${CMAKE_MATCH_3}"
                           "${before}${CMAKE_MATCH_2}${CMAKE_MATCH_1}${CMAKE_MATCH_3}")
      string(APPEND before "${CMAKE_MATCH_1}")
      set(keyword "${CMAKE_MATCH_2}${CMAKE_MATCH_3}")
    endwhile()
  endforeach()
  foreach(pattern IN LISTS patterns)
    if(word MATCHES "^${pattern}$")
      set(${out} ON PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_warpbook_check_words call words switches singles lists)
  set(keywords ${switches} ${singles} ${lists})
  list(JOIN keywords ", " known)
  set(seen "")
  set(open "")  # The keyword that takes the next word.
  set(needs_value OFF)
  foreach(word IN LISTS words)
    if(needs_value AND (word IN_LIST keywords OR word STREQUAL "$<0:>") AND
       NOT (open STREQUAL "ARGS" AND word STREQUAL "$<0:>"))
      break()
    elseif(word IN_LIST keywords)
      if(word IN_LIST seen AND (word IN_LIST singles OR word MATCHES "^(ARGS|COMMAND)$"))
        _warpbook_refuse("${call}" "${word} is given twice. Give it once.")
      endif()
      list(APPEND seen ${word})
      set(open "")
      if(NOT word IN_LIST switches)
        set(open ${word})
        set(needs_value ON)
      endif()
    elseif(open STREQUAL "")
      _warpbook_restore(word "${word}")
      _warpbook_refuse("${call}" "\"${word}\" is not understood. The keywords are ${known}.")
    elseif(open IN_LIST singles)
      set(open "")
      set(needs_value OFF)
    else()
      set(needs_value OFF)
      _warpbook_resembles_keyword(is_mistyped "${word}" "${keywords}")
      if(is_mistyped)
        _warpbook_refuse("${call}" "${word} is not a keyword. The keywords are ${known}.
  If it is a value of ${open}, write it as $<1:${word}>.")
      endif()
    endif()
  endforeach()
  if(needs_value)
    _warpbook_refuse("${call}" "${open} needs a value that is not empty.")
  endif()
endfunction()

# As cmake_parse_arguments(PARSE_ARGV first arg ...), for the function that calls it. It also sets
# `call`, for messages. The values are kept whole, so they may be passed on in lists.
macro(_warpbook_parse_arguments first switches singles lists)
  set(_index 0)
  set(call "${CMAKE_CURRENT_FUNCTION}(${ARGV${_index}})")
  set(_index ${first})
  set(_words "")
  while(_index LESS ARGC)  # Written so, ARGC and ARGVn are the function's, and not the macro's.
    _warpbook_keep_whole(_word "${ARGV${_index}}")
    list(APPEND _words "${_word}")
    math(EXPR _index "${_index} + 1")
  endwhile()
  _warpbook_check_words("${call}" "${_words}" "${switches}" "${singles}" "${lists}")
  cmake_parse_arguments(arg "${switches}" "${singles}" "${lists}" ${_words})
endmacro()
