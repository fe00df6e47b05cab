# Finds CCCL: the toolkit's own, or the one in CCCL_ROOT. find_package alone would keep what it
# found first, and would fall back on the toolkit's, so a build could pass for a version that it
# never tested.

# Sets `out` to the folder that CCCL_ROOT names, or to nothing.
function(_warpbook_wanted_cccl out)
  foreach(source IN ITEMS variable environment)
    set(root "${CCCL_ROOT}")
    if(source STREQUAL "environment")
      set(root "$ENV{CCCL_ROOT}")
    endif()
    if(root MATCHES "^~(/.*)?$")  # A shell leaves the ~ in -DCCCL_ROOT=~/x alone.
      set(root "$ENV{HOME}${CMAKE_MATCH_1}")
    endif()
    if(NOT root STREQUAL "")
      get_filename_component(root "${root}" REALPATH)
    endif()
    set(${source}_root "${root}")
  endforeach()

  if(variable_root AND environment_root AND NOT variable_root STREQUAL environment_root)
    message(FATAL_ERROR "CCCL_ROOT names two folders. Unset it in the environment, or drop the "
                        "build's setting with -UCCCL_ROOT.\n  in the build:       ${variable_root}\n"
                        "  in the environment: ${environment_root}")
  elseif(variable_root)
    set(${out} "${variable_root}" PARENT_SCOPE)
  elseif(environment_root OR DEFINED CCCL_ROOT OR NOT _warpbook_cccl_root)
    set(${out} "${environment_root}" PARENT_SCOPE)
  else()
    # A new shell that lacks the variable looks the same as a wish for the toolkit's CCCL.
    message(FATAL_ERROR "CCCL_ROOT is no longer set. Set it again, or configure with -DCCCL_ROOT= "
                        "for the toolkit's own CCCL. This build has used:\n  ${_warpbook_cccl_root}")
  endif()
endfunction()

function(_warpbook_forget_cccl)
  get_property(entries DIRECTORY PROPERTY CACHE_VARIABLES)
  list(FILTER entries INCLUDE REGEX "^_?(CCCL|CUB|Thrust|THRUST|libcudacxx|LIBCUDACXX|cudax)_")
  list(FILTER entries INCLUDE REGEX "^_|_DIR$")  # The others are users' settings.
  foreach(entry IN LISTS entries)
    unset(${entry} CACHE)
  endforeach()
endfunction()

_warpbook_wanted_cccl(_warpbook_wanted_root)
if(NOT _warpbook_wanted_root STREQUAL "${_warpbook_cccl_root}")
  _warpbook_forget_cccl()
endif()
set(_warpbook_cccl_root "${_warpbook_wanted_root}" CACHE INTERNAL "")

if(_warpbook_cccl_root)
  find_package(CCCL CONFIG QUIET PATHS "${_warpbook_cccl_root}" NO_DEFAULT_PATH)
  if(NOT CCCL_FOUND)
    message(FATAL_ERROR "CCCL_ROOT must name a folder that holds lib/cmake/cccl, as "
                        "docs/toolkits.md shows. This one has no CCCL:\n  ${_warpbook_cccl_root}")
  endif()
else()
  # The second hint is for conda-forge's toolkit, which keeps CCCL apart from its libraries.
  find_package(CCCL CONFIG REQUIRED QUIET
               HINTS "${CUDAToolkit_LIBRARY_DIR}/cmake" "${CUDAToolkit_TARGET_DIR}")
endif()

# A package manager may put another version in the same folder, with dates older than the objects'.
add_compile_definitions(WARPBOOK_CONFIGURED_CCCL=${CCCL_VERSION})

# Neither `cmake --build` nor `ctest` configures again, so CTest itself looks at the environment.
file(CONFIGURE OUTPUT check_cccl_root.cmake @ONLY CONTENT [=[
get_filename_component(root "$ENV{CCCL_ROOT}" REALPATH BASE_DIR [==[@PROJECT_SOURCE_DIR@]==])
if(NOT "$ENV{CCCL_ROOT}" STREQUAL "" AND NOT root STREQUAL [==[@_warpbook_cccl_root@]==])
  message(FATAL_ERROR "CCCL_ROOT has changed. Configure and build again, or the tests would run "
                      "with CCCL @CCCL_VERSION@, and not with:\n  ${root}")
endif()
]=])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${PROJECT_BINARY_DIR}/check_cccl_root.cmake")
