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

# warpbook_add_check calls this. By the folder's end, its programs, labels and properties are declared.
function(_warpbook_watch_folder)
  get_property(is_watched DIRECTORY PROPERTY _warpbook_is_watched)
  if(NOT is_watched)
    set_property(DIRECTORY PROPERTY _warpbook_is_watched ON)
    cmake_language(DEFER CALL _warpbook_add_folder_to_suite)
  endif()
endfunction()

function(_warpbook_add_folder_to_suite)
  get_property(tests DIRECTORY PROPERTY TESTS)
  foreach(name IN LISTS tests)
    get_test_property("${name}" LABELS labels)
    if("quick" IN_LIST labels OR _warpbook_is_in_extra_checks)
      _warpbook_add_to_suite("${name}")
    endif()
  endforeach()
endfunction()

# A folder with nothing but add_test was never watched.
function(_warpbook_require_watched folder)
  get_property(is_watched DIRECTORY "${folder}" PROPERTY _warpbook_is_watched)
  get_property(tests DIRECTORY "${folder}" PROPERTY TESTS)
  if(NOT is_watched AND NOT "${tests}" STREQUAL "")
    _warpbook_refuse_plain_test("${tests}")
  endif()
  get_property(subfolders DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    _warpbook_require_watched("${subfolder}")
  endforeach()
endfunction()

function(_warpbook_add_extra_checks)
  if(_warpbook_extra_checks STREQUAL "")
    return()
  endif()
  set(_warpbook_is_in_extra_checks ON)
  add_subdirectory("${_warpbook_extra_checks}" extra_checks)
  _warpbook_require_watched("${_warpbook_extra_checks}")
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
