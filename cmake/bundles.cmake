# Building several tests as one translation unit and one executable. nvcc parses the standard library
# and CUB three times for each unit, which takes longer than most tests' own code. Each test is still
# a source that compiles alone. Its program is a link to the bundle, which runs the test of that name.

# Makes `program` from `program`.cu, which joins the executable `bundle`. Libraries follow.
function(_warpbook_add_bundled_program program bundle)
  if(NOT TARGET ${bundle})
    set(members "$<TARGET_PROPERTY:${bundle},_warpbook_members>")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_bundle.cmake")
    add_custom_command(OUTPUT ${bundle}.cu DEPENDS "${script}" "${members}" VERBATIM
                       COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${members}" -DTO=${bundle}.cu -P "${script}")
    add_executable(${bundle} ${bundle}.cu)
  endif()
  set_property(TARGET ${bundle} APPEND PROPERTY _warpbook_members "${CMAKE_CURRENT_SOURCE_DIR}/${program}.cu")
  set(libraries warpbook_test_util warpbook_compiled_harness warpbook_primitives warpbook_warnings ${ARGN})
  target_link_libraries(${bundle} PRIVATE ${libraries})

  set(link "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${program}")
  add_custom_command(TARGET ${bundle} POST_BUILD VERBATIM
                     COMMAND "${CMAKE_COMMAND}" -E create_symlink ${bundle} "${link}")

  # Checks name the program by this target, and its mutants take its libraries and architectures.
  add_executable(${program} IMPORTED GLOBAL)
  set_target_properties(${program} PROPERTIES IMPORTED_LOCATION "${link}" _warpbook_bundle ${bundle}
                        LINK_LIBRARIES "${libraries}" CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
  add_dependencies(${program} ${bundle})
  _warpbook_note_family(${program})
endfunction()
