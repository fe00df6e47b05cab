# Building a copy of a program with one fault planted in it.
include("${CMAKE_CURRENT_LIST_DIR}/plant.cmake")

# add_mutant(PROGRAM FAULT REPLACE text WITH text CAUGHT_BY text [IN header | IN_STEP file]
#            [ARGS argument...])
#
# Replaces text in a copy of the program's source, of a header that it includes, or of a ladder's step.
# The entry mutant.PROGRAM.FAULT passes only if the copy exits 1 with the CAUGHT_BY text on stderr: a crash, a
# CUDA error or another check does not count. NO FAULT MAY MAKE A KERNEL WAIT FOR EVER.
function(add_mutant program fault)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "REPLACE;WITH;CAUGHT_BY;IN;IN_STEP" "ARGS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_REPLACE OR NOT arg_CAUGHT_BY)
    message(FATAL_ERROR "add_mutant(${program} ${fault}) needs REPLACE and CAUGHT_BY. "
                        "Not understood: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  string(REGEX REPLACE "_cpu$" "" stem ${program})
  file(GLOB source "${source_pattern}/samples/*/${stem}.cu" "${source_pattern}/tests/device/*/${stem}.cu"
       "${source_pattern}/samples/ladders/*/${stem}.cu")
  cmake_path(GET source PARENT_PATH source_folder)
  set(original "${source}")
  if(arg_IN)
    set(original "${PROJECT_SOURCE_DIR}/${arg_IN}")
  elseif(arg_IN_STEP)
    set(original "${source_folder}/${arg_IN_STEP}")
  endif()
  plant_fault(text "${original}" "${arg_REPLACE}" "${arg_WITH}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
  if(arg_IN)
    set_property(GLOBAL APPEND PROPERTY _warpbook_mutated "${arg_IN}")
  else()
    set_property(GLOBAL APPEND PROPERTY _warpbook_mutated ${program})
  endif()
  get_property(skipped GLOBAL PROPERTY _warpbook_skipped_samples)
  if(program IN_LIST skipped)
    _warpbook_add_skip(mutant.${program}.${fault} ${program} gpu mutant)
    return()
  endif()

  set(mutant mutant_${program}_${fault})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${mutant}.sources")
  set(kind gpu)
  if(arg_IN)
    set(copy "${folder}/${arg_IN}")  # Found before the real header.
  elseif(arg_IN_STEP)  # A source finds its neighbours first, so it has to move too.
    configure_file("${source}" "${folder}/${program}.cu" COPYONLY)
    set(source "${folder}/${program}.cu")
    set(copy "${folder}/${arg_IN_STEP}")
  elseif(stem STREQUAL program)
    set(source "${folder}/${program}.cu")
    set(copy "${source}")
  else()
    set(source "${folder}/${program}.cpp")
    set(copy "${source}")
    set(kind cpu)
  endif()
  # If the fault has moved to another file, the old copy would hide the real one.
  string(REGEX REPLACE "([[*?])" "[\\1]" folder_pattern "${folder}")
  file(GLOB_RECURSE old_copies "${folder_pattern}/*")
  list(REMOVE_ITEM old_copies "${copy}" "${source}")
  if(old_copies)
    file(REMOVE ${old_copies})
  endif()
  file(CONFIGURE OUTPUT "${copy}" CONTENT "@text@" @ONLY)

  add_executable(${mutant} "${source}")
  foreach(property IN ITEMS LINK_LIBRARIES COMPILE_OPTIONS COMPILE_DEFINITIONS CUDA_ARCHITECTURES)
    get_property(value TARGET ${program} PROPERTY ${property})
    list(REMOVE_ITEM value warpbook_warnings)  # A fault may well leave a variable unused.
    set_property(TARGET ${mutant} PROPERTY ${property} ${value})
  endforeach()
  set_target_properties(${mutant} PROPERTIES COMPILE_WARNING_AS_ERROR OFF
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  target_include_directories(${mutant} PRIVATE "${folder}/common" "${folder}/tests" "${source_folder}")

  _warpbook_command_of(command ${mutant})
  get_property(family GLOBAL PROPERTY _warpbook_${program}_family)
  warpbook_add_check(mutant.${program}.${fault} COMMAND ${command} ${arg_ARGS} EXIT_CODE 1
                     STDERR_CONTAINS "${arg_CAUGHT_BY}" LABELS ${kind} mutant ${family})
  if(TEST mutant.${program}.${fault})
    add_dependencies(mutants ${mutant})
    if(kind STREQUAL "cpu")
      add_dependencies(cpu_mutants ${mutant})
    endif()
  endif()
endfunction()

# The fault `old` to `new` in test_PROGRAM, which the cases of `filter` must catch with `message`.
function(plant program fault filter message old new)
  add_mutant(test_${program} ${fault} ARGS --filter ${filter} CAUGHT_BY "${message}"
             REPLACE "${old}" WITH "${new}")
  if(TARGET test_${program}_cpu)
    add_mutant(test_${program}_cpu ${fault} ARGS --filter ${filter} CAUGHT_BY "${message}"
               REPLACE "${old}" WITH "${new}")
  endif()
endfunction()
