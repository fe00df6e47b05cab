# Which GPUs to compile for. CMake's own `native` fails where there is no GPU.
# Warpbook's build reads this file, and each exported sample gets a copy.

# Sets `out` and `reason` from nvidia-smi's compute capabilities (8.6, 9.0) and nvcc's list of the
# machine code that it can make (sm_86, sm_90).
function(_warpbook_choose_architectures out reason present supported)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${present}")
  string(REGEX MATCHALL "sm_[0-9]+" supported "${supported}")
  string(REPLACE "." "" present "${present}")
  set(chosen)
  set(why "the GPUs present")
  foreach(architecture IN LISTS present)
    if(architecture GREATER_EQUAL 75 AND "sm_${architecture}" IN_LIST supported)
      list(APPEND chosen ${architecture})
    else()
      list(APPEND chosen 75)
      set(why "75 stands in for sm_${architecture}, which is present but not supported here")
    endif()
  endforeach()
  if(NOT chosen)
    # A bare number keeps the PTX too, which the driver compiles for any later GPU.
    set(chosen 75)
    set(why "no GPU found, so the default, which runs on any from sm_75 on")
  endif()
  list(REMOVE_DUPLICATES chosen)
  set(${out} "${chosen}" PARENT_SCOPE)
  set(${reason} "${why}" PARENT_SCOPE)
endfunction()

# The user's choice, else the GPUs present, else the default. What is detected is never cached, so
# a build tree that moves to another node follows it. Sets `out` to the choice and why, in words.
function(_warpbook_set_architectures out)
  if("${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}")
  endif()
  set(reason "your choice")
  if(CMAKE_CUDA_ARCHITECTURES STREQUAL "")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE present RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 60)
    if(failed)
      set(present "")  # Its error message may hold a version number.
    endif()
    set(nvcc "${CMAKE_CUDA_COMPILER}")
    if(NOT nvcc)
      get_filename_component(nvcc "$ENV{CUDACXX}" PROGRAM PROGRAM_ARGS flags)  # Flags may follow it.
    endif()
    execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE supported)
    _warpbook_choose_architectures(CMAKE_CUDA_ARCHITECTURES reason "${present}" "${supported}")
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" PARENT_SCOPE)
  string(REPLACE ";" ", " shown "${CMAKE_CUDA_ARCHITECTURES}")
  set(${out} "${shown} (${reason})" PARENT_SCOPE)
endfunction()

# Those from sm_90 on. 90 itself is always there, since an older one's PTX may stand for that GPU.
function(_warpbook_architectures_from_90 out architectures)
  list(FILTER architectures INCLUDE REGEX "^1[0-9][0-9]")
  set(${out} 90 ${architectures} PARENT_SCOPE)
endfunction()

# wgmma is only in sm_90a's machine code. The PTX stays sm_90's, since later GPUs can run that.
function(_warpbook_compile_with_wgmma program)
  set(architectures ${CMAKE_CUDA_ARCHITECTURES})
  list(TRANSFORM architectures REPLACE "^90$" "90a-real;90-virtual")
  list(TRANSFORM architectures REPLACE "^90-real$" "90a-real")
  set_property(TARGET ${program} PROPERTY CUDA_ARCHITECTURES ${architectures})
endfunction()
