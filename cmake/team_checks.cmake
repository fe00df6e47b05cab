# A team's own checks in the suite: those of WARPBOOK_EXTRA_CHECKS, and any that is labelled quick.
# One that cannot join stops the configure, or a node would be accepted without it.

function(_warpbook_refuse_plain_test name)
  message(FATAL_ERROR "The acceptance runs only what warpbook_add_check declares, so use that for:\n  ${name}")
endfunction()

# The report takes the runner's verdict, which knows nothing of these properties.
function(_warpbook_require_runners_verdict name)
  get_test_property("${name}" _warpbook_flags flags)
  if(NOT flags)
    _warpbook_refuse_plain_test("${name}")
  endif()
  foreach(property IN ITEMS FAIL_REGULAR_EXPRESSION PASS_REGULAR_EXPRESSION SKIP_REGULAR_EXPRESSION WILL_FAIL)
    get_test_property("${name}" ${property} value)
    if(value)
      message(FATAL_ERROR "The acceptance cannot heed ${property}. "
                          "Use STDOUT, STDERR_CONTAINS or EXIT_CODE in:\n  ${name}")
    endif()
  endforeach()
endfunction()

# Before CMake 3.28, a test's labels can be read only in its own folder. So every test, plain or not,
# asks for a look at the folder's end, when its program, labels and properties are declared.
function(add_test name)
  set(arguments "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    string(APPEND arguments " \"\${ARGV${index}}\"")  # One by one, so that each stays whole.
  endforeach()
  cmake_language(EVAL CODE "_add_test(${arguments})")

  if(name STREQUAL "NAME")
    set(name "${ARGV1}")
  endif()
  _warpbook_bracket(name "${name}")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _warpbook_add_to_suite_if_wanted ${name})")
endfunction()

function(_warpbook_add_to_suite_if_wanted name)
  _warpbook_labels_of(labels "${name}")
  get_test_property("${name}" _warpbook_is_in_suite is_ours)
  if(is_ours OR "quick" IN_LIST labels OR _warpbook_is_in_extra_checks)
    _warpbook_add_to_suite("${name}")
  endif()
endfunction()

# Such as those of gtest_discover_tests, which only CTest gets to see.
function(_warpbook_refuse_discovered_tests folder)
  get_property(scripts DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
  list(FILTER scripts EXCLUDE REGEX "/share_gpus\\.cmake$")
  if(scripts)
    _warpbook_refuse_plain_test("the tests of ${scripts}")
  endif()
  get_property(subfolders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _warpbook_refuse_discovered_tests("${subfolder}")
  endforeach()
endfunction()

function(_warpbook_add_extra_checks)
  if(_warpbook_extra_checks STREQUAL "")
    return()
  endif()
  set(_warpbook_is_in_extra_checks ON)
  add_subdirectory("${_warpbook_extra_checks}" extra_checks)
  _warpbook_refuse_discovered_tests("${_warpbook_extra_checks}")
  _warpbook_report("Extra checks" "${_warpbook_extra_checks}")
endfunction()

set(_warpbook_extra_checks "${WARPBOOK_EXTRA_CHECKS}")
if(NOT _warpbook_extra_checks STREQUAL "")
  cmake_path(ABSOLUTE_PATH _warpbook_extra_checks NORMALIZE)
  if(NOT EXISTS "${_warpbook_extra_checks}/CMakeLists.txt")
    message(FATAL_ERROR "WARPBOOK_EXTRA_CHECKS must name a folder with a CMakeLists.txt, and this has none:\n"
                        "  ${_warpbook_extra_checks}")
  endif()
endif()
