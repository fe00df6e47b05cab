# The relocatable suite: share/warpbook, a folder that CTest can run, with the programs in ../../bin.
# The build tree gets one too, so that warpbook_accept works there.

set(_warpbook_suite share/warpbook)

# Repeats a check that warpbook_add_check has declared, with every path relative to the suite.
function(_warpbook_add_to_suite name)
  if(NOT TEST ${name})
    return()
  endif()
  set(words "")
  get_test_property(${name} _warpbook_arguments arguments)
  foreach(word IN LISTS arguments)
    if(word MATCHES "^--record=.*/(Testing/verdicts/.*)")
      string(APPEND words " --record=${CMAKE_MATCH_1}")  # Relative to where CTest runs.
    elseif(word MATCHES "^--stdout=(.*)")
      cmake_path(RELATIVE_PATH CMAKE_MATCH_1 BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE file)
      set_property(GLOBAL APPEND PROPERTY _warpbook_suite_expected "${file}")
      string(APPEND words " \"--stdout=\${suite}/${file}\"")
    elseif(word MATCHES "^\\$<TARGET_FILE:(.*)>$")
      set_property(GLOBAL APPEND PROPERTY _warpbook_suite_programs ${CMAKE_MATCH_1})
      string(APPEND words " \"\${bin}/${CMAKE_MATCH_1}\"")
    else()
      string(APPEND words " [=[${word}]=]")
    endif()
  endforeach()

  set(properties "")
  foreach(property IN ITEMS LABELS RESOURCE_GROUPS RUN_SERIAL SKIP_RETURN_CODE TIMEOUT)
    get_test_property(${name} ${property} value)
    if(value)
      string(APPEND properties " ${property} \"${value}\"")
    endif()
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY _warpbook_suite_tests "
add_test(${name} \"\${bin}/warpbook_run\"${words})
set_tests_properties(${name} PROPERTIES${properties})")
endfunction()

# Installs `source` as `path` in the suite. The build tree links to it, and so sees each edit.
function(_warpbook_ship source path)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  install(FILES "${source}" DESTINATION ${_warpbook_suite}/${folder} RENAME ${name} COMPONENT suite)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${_warpbook_suite}/${folder}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${PROJECT_BINARY_DIR}/${_warpbook_suite}/${path}"
       SYMBOLIC)
endfunction()

function(_warpbook_write_suite)
  foreach(part IN ITEMS tests expected programs)
    get_property(${part} GLOBAL PROPERTY _warpbook_suite_${part})
  endforeach()

  list(REMOVE_DUPLICATES expected)
  foreach(file IN LISTS expected)
    _warpbook_ship(${file} ${file})
  endforeach()
  _warpbook_ship(cmake/resource_file.cmake resource_file.cmake)
  _warpbook_ship(cmake/summary.cmake summary.cmake)
  _warpbook_ship(cmake/suite_custom.cmake CTestCustom.cmake)
  _warpbook_ship(tools/accept/accept.sbatch accept.sbatch)

  set(test_file "${PROJECT_BINARY_DIR}/${_warpbook_suite}/CTestTestfile.cmake")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/suite_tests.cmake.in" suite_tests.cmake @ONLY)
  file(GENERATE OUTPUT "${test_file}" INPUT "${PROJECT_BINARY_DIR}/suite_tests.cmake")
  install(FILES "${test_file}" DESTINATION ${_warpbook_suite} COMPONENT suite)

  list(APPEND programs warpbook_run warpbook_count_gpus warpbook_accept)
  list(REMOVE_DUPLICATES programs)
  install(TARGETS ${programs} RUNTIME DESTINATION bin COMPONENT suite)
endfunction()
