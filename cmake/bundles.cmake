# Compiling several tests as one translation unit. nvcc parses the standard library and CUB three
# times for each unit, which takes longer than most tests' own code. Each test is still a source that
# compiles alone, and a program of its own name.

# Makes `program` from `program`.cu, which joins the unit `bundle`. Libraries follow.
function(_warpbook_add_bundled_program program bundle)
  if(NOT TARGET ${bundle})
    set(members "$<TARGET_PROPERTY:${bundle},_warpbook_members>")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_bundle.cmake")
    add_custom_command(OUTPUT ${bundle}.cu DEPENDS "${script}" "${members}" VERBATIM
                       COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${members}" -DTO=${bundle}.cu -P "${script}")
    add_library(${bundle} STATIC ${bundle}.cu)
  endif()
  set_property(TARGET ${bundle} APPEND PROPERTY _warpbook_members "${CMAKE_CURRENT_SOURCE_DIR}/${program}.cu")
  set(libraries warpbook_test_util warpbook_primitives warpbook_warnings ${ARGN})
  target_link_libraries(${bundle} PRIVATE ${libraries})

  file(CONFIGURE OUTPUT ${program}_main.cpp @ONLY CONTENT [[
namespace @program@ { int main(int argc, char** argv); }
int main(int argc, char** argv) { return @program@::main(argc, argv); }
]])
  add_executable(${program} "${CMAKE_CURRENT_BINARY_DIR}/${program}_main.cpp")
  target_link_libraries(${program} PRIVATE ${bundle} ${libraries})
  _warpbook_note_family(${program})
endfunction()
