# Declaring Warpbook's own programs, in one line each. The folder's name is the family.
include("${CMAKE_CURRENT_LIST_DIR}/bundles.cmake")

add_library(warpbook_warnings INTERFACE)
target_compile_options(warpbook_warnings INTERFACE
                       "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
                       "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wshadow>")

function(_warpbook_add_cuda_program name)
  add_executable(${name} ${name}.cu)
  target_link_libraries(${name} PRIVATE warpbook_test_util warpbook_primitives warpbook_warnings
                                        ${ARGN})
  _warpbook_note_family(${name})
endfunction()

# A Thrust program's source again, as NAME_cpu, for the CPU back end. Libraries follow.
function(_warpbook_add_cpu_twin name)
  # A source file has one language in CMake, so the C++ compiler gets a file that includes it.
  file(CONFIGURE OUTPUT ${name}_cpu.cpp @ONLY
       CONTENT "#include \"@CMAKE_CURRENT_SOURCE_DIR@/@name@.cu\"\n")
  add_executable(${name}_cpu "${CMAKE_CURRENT_BINARY_DIR}/${name}_cpu.cpp")
  target_compile_definitions(${name}_cpu PRIVATE WARPBOOK_NO_CUDA)
  target_link_libraries(${name}_cpu PRIVATE warpbook_host_util warpbook_thrust_cpu warpbook_warnings
                                            ${ARGN})
  _warpbook_note_family(${name}_cpu)
endfunction()

# For the entries that other folders derive from the program.
function(_warpbook_note_family program)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME family)
  set_property(GLOBAL PROPERTY _warpbook_${program}_family ${family})
endfunction()

# For a program that needs Hopper. It checks the GPU itself, and skips on an older one.
function(_warpbook_compile_from_sm_90 program)
  _warpbook_architectures_from_90(architectures "${CMAKE_CUDA_ARCHITECTURES}")
  set_property(TARGET ${program} PROPERTY CUDA_ARCHITECTURES ${architectures})
endfunction()

# warpbook_add_sample(NAME [THRUST] [FROM_SM_90] [LIBRARIES library...])
#
# Builds NAME.cu and checks it against NAME.stdout, as sample.NAME. THRUST allows lambdas in device
# code, and builds and checks the same source as NAME_cpu too. FROM_SM_90 compiles for no older GPU.
function(warpbook_add_sample name)
  _warpbook_parse_arguments(1 "THRUST;FROM_SM_90" "" "LIBRARIES")
  _warpbook_add_cuda_program(${name} ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY _warpbook_samples ${name})
  if(arg_FROM_SM_90)
    _warpbook_compile_from_sm_90(${name})
  endif()
  if(arg_THRUST)
    target_compile_options(${name} PRIVATE --extended-lambda)
    _warpbook_add_cpu_twin(${name})
    set_property(GLOBAL APPEND PROPERTY _warpbook_samples ${name}_cpu)
  endif()
  _warpbook_check_sample(${name} "" gpu "" quick)
endfunction()

# warpbook_add_sample_run(NAME VARIANT [CPU] ARGS argument... [LABELS label...])
#
# Checks another run of the sample against NAME.VARIANT.stdout, as sample.NAME.VARIANT. CPU says
# that this run needs no GPU.
function(warpbook_add_sample_run name variant)
  _warpbook_parse_arguments(2 "CPU" "" "ARGS;LABELS")
  if(NOT TARGET "${name}")
    _warpbook_refuse("${call}" "There is no such sample. Call warpbook_add_sample first.")
  elseif(NOT variant MATCHES "^[A-Za-z0-9_.+-]+$" OR variant MATCHES "^(CPU|ARGS|LABELS)$")
    _warpbook_refuse("${call}" "The variant takes letters, digits and _.+-, and is not \"${variant}\".")
  elseif(arg_CPU AND "gpu" IN_LIST arg_LABELS)
    _warpbook_refuse("${call}" "A run cannot have both CPU and the label gpu.")
  endif()
  set(kind gpu)
  if(arg_CPU)
    set(kind cpu)
  endif()
  _warpbook_check_sample(${name} .${variant} ${kind} "${arg_ARGS}" ${arg_LABELS})
endfunction()

# For a sample that cannot be built here: CTest still lists it, as skipped, with the reason.
function(_warpbook_skip_sample name reason)
  set_property(GLOBAL APPEND PROPERTY _warpbook_skipped_samples ${name})
  set_property(GLOBAL PROPERTY _warpbook_${name}_skipped "${reason}")
  _warpbook_note_family(${name})
  _warpbook_add_skip(sample.${name} ${name} gpu sample quick)
  _warpbook_report(${name} "left out: ${reason}")
endfunction()

# An entry that would have run such a sample. The labels follow.
function(_warpbook_add_skip name sample)
  get_property(reason GLOBAL PROPERTY _warpbook_${sample}_skipped)
  get_property(family GLOBAL PROPERTY _warpbook_${sample}_family)
  warpbook_add_check(${name} LABELS ${ARGN} ${family}
                     COMMAND sh -c [[echo "SKIPPED: $0" >&2 && exit 77]] "${sample} ${reason}")
endfunction()

function(_warpbook_check_sample name suffix kind arguments)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME family)
  _warpbook_add_run(sample.${name}${suffix} ${name} ARGS ${arguments}
                    STDOUT ${name}${suffix}.stdout LABELS ${kind} sample ${family} ${ARGN})
  if(TARGET ${name}_cpu)
    _warpbook_add_run(sample.${name}_cpu${suffix} ${name}_cpu ARGS ${arguments}
                      STDOUT ${name}${suffix}.stdout LABELS cpu sample ${family} ${ARGN})
  endif()
endfunction()

# warpbook_add_device_test(WHAT [OPTIMISE_HOST] [THRUST] [BUNDLE name] [STDOUT file]
#                          [STDERR_CONTAINS text] [LABELS label...] [LIBRARIES library...]
#                          [NVCC_OPTIONS option...] [ARGS argument...])
#
# Builds test_FAMILY_WHAT.cu and checks it against test_FAMILY_WHAT.stdout, as test.FAMILY.WHAT.
# OPTIMISE_HOST is for a test that spends seconds in its host reference. THRUST also builds the
# source for Thrust's CPU back end, as test.FAMILY.WHAT_cpu. The tests of a folder that name one
# BUNDLE are compiled together, with the options of them all.
function(warpbook_add_device_test what)
  _warpbook_parse_arguments(1 "OPTIMISE_HOST;THRUST" "BUNDLE;STDOUT;STDERR_CONTAINS"
                            "ARGS;LABELS;LIBRARIES;NVCC_OPTIONS")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME family)
  set(program test_${family}_${what})
  if(NOT DEFINED arg_STDOUT)
    set(arg_STDOUT ${program}.stdout)
  endif()
  if(arg_OPTIMISE_HOST)
    list(APPEND arg_NVCC_OPTIONS $<$<CONFIG:Release>:-O3>)  # Wins over -Xcompiler=-Og.
  endif()
  if(arg_THRUST)
    list(APPEND arg_LIBRARIES warpbook_trials)
  endif()

  if(DEFINED arg_BUNDLE)
    set(bundle bundle_${family}_${arg_BUNDLE})
    _warpbook_add_bundled_program(${program} ${bundle} warpbook_test_support ${arg_LIBRARIES})
    target_compile_options(${bundle} PRIVATE ${arg_NVCC_OPTIONS})
  else()
    _warpbook_add_cuda_program(${program} warpbook_test_support ${arg_LIBRARIES})
  endif()
  list(TRANSFORM arg_NVCC_OPTIONS REPLACE ".+" "$<$<COMPILE_LANGUAGE:CUDA>:\\0>")
  set_property(TARGET ${program} APPEND PROPERTY COMPILE_OPTIONS ${arg_NVCC_OPTIONS})  # Its mutants take these.
  set(run ARGS ${arg_ARGS} STDOUT "${arg_STDOUT}" STDERR_CONTAINS ${arg_STDERR_CONTAINS})
  _warpbook_add_run(test.${family}.${what} ${program} ${run} LABELS gpu test ${family} ${arg_LABELS})
  if(arg_OPTIMISE_HOST)
    _warpbook_start_early(test.${family}.${what})
  endif()

  if(arg_THRUST)
    _warpbook_add_cpu_twin(${program} warpbook_trials_cpu)
    target_compile_options(${program}_cpu PRIVATE -Og)
    _warpbook_add_run(test.${family}.${what}_cpu ${program}_cpu ${run}
                      LABELS cpu test ${family} ${arg_LABELS})
  endif()
endfunction()

# For a refusal that must come before the GPU is probed: a probe then fails, where it might skip.
function(_warpbook_forbid_probe test)
  _warpbook_set_if_declared(${test} ENVIRONMENT "CUDA_VISIBLE_DEVICES=-1;WARPBOOK_REQUIRE_GPU=1")
endfunction()

# CTest starts the costliest tests first, but knows no costs until it has run once.
function(_warpbook_start_early test)
  _warpbook_set_if_declared(${test} COST 30)
endfunction()

# A run of one of our programs that must pass. The installed suite and tests/sanitize repeat it.
function(_warpbook_add_run name program)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "STDOUT;STDERR_CONTAINS" "ARGS;LABELS")
  cmake_path(ABSOLUTE_PATH arg_STDOUT)
  _warpbook_keep_whole(arg_STDOUT "${arg_STDOUT}")
  _warpbook_command_of(command ${program})
  set(expected STDOUT "${arg_STDOUT}")
  if(NOT "${arg_STDERR_CONTAINS}" STREQUAL "")
    list(APPEND expected STDERR_CONTAINS "${arg_STDERR_CONTAINS}")
  endif()
  warpbook_add_check(${name} COMMAND ${command} ${arg_ARGS} ${expected} LABELS ${arg_LABELS})
  if(NOT TEST ${name})
    return()
  endif()
  get_test_property(${name} LABELS labels)
  if("faults" IN_LIST labels)
    set_tests_properties(${name} PROPERTIES RUN_SERIAL ON)  # Under MPS a fault hits the neighbours.
  endif()
  set_property(TEST ${name} PROPERTY _warpbook_is_in_suite ON)

  set_property(GLOBAL APPEND PROPERTY _warpbook_runs ${name})
  set_property(GLOBAL PROPERTY _warpbook_${name}_command $<TARGET_FILE:${program}> ${arg_ARGS})
  set_property(GLOBAL PROPERTY _warpbook_${name}_program ${program})
  set_property(GLOBAL PROPERTY _warpbook_${name}_stdout "${arg_STDOUT}")
  set_property(GLOBAL PROPERTY _warpbook_${name}_labels ${labels})
endfunction()

# A program that links the driver cannot reach main where there is none, so it cannot skip by itself.
function(_warpbook_command_of out program)
  set(command $<TARGET_FILE:${program}>)
  get_target_property(libraries ${program} LINK_LIBRARIES)
  if(CUDA::cuda_driver IN_LIST libraries)
    list(PREPEND command $<TARGET_FILE:warpbook_if_gpu>)
  endif()
  set(${out} ${command} PARENT_SCOPE)
endfunction()
