# Sets `out` to the text of `path` with `old` replaced by `new`. Stops unless `old` is there exactly
# once, so that a fault cannot be lost in silence when the source changes.
function(plant_fault out path old new)
  file(READ "${path}" text)
  string(FIND "${text}" "${old}" first)
  string(FIND "${text}" "${old}" last REVERSE)
  if(first EQUAL -1 OR NOT first EQUAL last OR old STREQUAL new)
    message(FATAL_ERROR "A planted fault no longer applies: ${path} must hold `${old}` exactly once, "
                        "and it must change. Update the fault in its family's mutants.cmake.")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()
