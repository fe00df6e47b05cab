# CTest reads this before each run, so the resource file follows the node and CUDA_VISIBLE_DEVICES.

function(_warpbook_use_resource_file counter slots)
  execute_process(COMMAND "${counter}" ${ARGN} OUTPUT_VARIABLE count OUTPUT_STRIP_TRAILING_WHITESPACE
                  ERROR_QUIET TIMEOUT 120)
  # With no file, CTest starts the GPU tests anyway, and each skips or fails with the reason.
  if(NOT count GREATER 0)
    return()
  endif()

  set(gpus "")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    list(APPEND gpus "{\"id\": \"${index}\", \"slots\": ${slots}}")
  endforeach()
  list(JOIN gpus ", " gpus)
  file(READ_SYMLINK /proc/self/cwd here)  # CTest has no variable for the folder that it runs in.
  set(path "${here}/Testing/gpus.json")
  file(WRITE "${path}"
       "{\"version\": {\"major\": 1, \"minor\": 0}, \"local\": [{\"warpbook_gpus\": [${gpus}]}]}\n")
  set(CTEST_RESOURCE_SPEC_FILE "${path}" PARENT_SCOPE)
endfunction()
