# warpbook_report is a Python zip application: one file, on the standard library of Python 3.8, that runs
# wherever it is copied. CMake packs it, so that the build needs no Python.
set(modules __main__.py compare.py output.py reader.py summary.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} @ONLY)
endforeach()

set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/warpbook_report")
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/shebang" "#!/usr/bin/env python3\n")
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar cf modules.zip --format=zip ${modules}
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CMAKE_COMMAND}" -E cat shebang modules.zip OUTPUT_FILE "${program}"
                WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
file(CHMOD "${program}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
     WORLD_READ WORLD_EXECUTE)
