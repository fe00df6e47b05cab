# Declaring Warpbook's own programs, in one line each. The folder's name is the family.

function(_warpbook_add_cuda_program name)
  add_executable(${name} ${name}.cu)
  target_link_libraries(${name} PRIVATE warpbook_test_util warpbook_primitives warpbook_warnings
                                        ${ARGN})
endfunction()

# warpbook_add_sample(NAME [THRUST] [LIBRARIES library...])
#
# Builds NAME.cu and checks it against NAME.stdout, as sample.NAME. THRUST allows lambdas in device
# code, and builds and checks the same source as NAME_cpu too.
function(warpbook_add_sample name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THRUST" "" "LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warpbook_add_sample(${name}) does not take ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _warpbook_add_cuda_program(${name} ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY _warpbook_samples ${name})
  if(arg_THRUST)
    target_compile_options(${name} PRIVATE --extended-lambda)
    # A source file has one language in CMake, so the C++ compiler gets a file that includes it.
    file(CONFIGURE OUTPUT ${name}_cpu.cpp @ONLY
         CONTENT "#include \"@CMAKE_CURRENT_SOURCE_DIR@/@name@.cu\"\n")
    add_executable(${name}_cpu "${CMAKE_CURRENT_BINARY_DIR}/${name}_cpu.cpp")
    target_compile_definitions(${name}_cpu PRIVATE WARPBOOK_NO_CUDA)
    target_link_libraries(${name}_cpu PRIVATE warpbook_host_util warpbook_thrust_cpu
                                              warpbook_warnings)
    set_property(GLOBAL APPEND PROPERTY _warpbook_samples ${name}_cpu)
  endif()
  _warpbook_check_sample(${name} "" gpu "")
endfunction()

# warpbook_add_sample_run(NAME VARIANT [CPU] ARGS argument...)
#
# Checks another run of the sample against NAME.VARIANT.stdout, as sample.NAME.VARIANT. CPU says
# that this run needs no GPU.
function(warpbook_add_sample_run name variant)
  cmake_parse_arguments(PARSE_ARGV 2 arg "CPU" "" "ARGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warpbook_add_sample_run(${name}) does not take ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(kind gpu)
  if(arg_CPU)
    set(kind cpu)
  endif()
  _warpbook_check_sample(${name} .${variant} ${kind} "${arg_ARGS}")
endfunction()

function(_warpbook_check_sample name suffix kind arguments)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME family)
  warpbook_add_check(sample.${name}${suffix} COMMAND ${name} ${arguments}
                     STDOUT ${name}${suffix}.stdout LABELS ${kind} sample ${family})
  if(TARGET ${name}_cpu)
    warpbook_add_check(sample.${name}_cpu${suffix} COMMAND ${name}_cpu ${arguments}
                       STDOUT ${name}${suffix}.stdout LABELS cpu sample ${family})
  endif()
endfunction()
