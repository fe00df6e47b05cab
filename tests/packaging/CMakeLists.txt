# Warpbook away from its checkout. A `cpu` script builds in a temporary folder, with the GPUs hidden;
# a `gpu` entry then runs what it built.
add_subdirectory(headers)
if(NOT "packaging" IN_LIST _warpbook_chosen_families)
  return()
endif()

set(outside "${CMAKE_CURRENT_BINARY_DIR}/outside")  # A link to that folder.
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_bin)
cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH nvcc_bin)
set(environment "PATH=path_list_prepend:${nvcc_bin}" "PATH=path_list_prepend:${cmake_bin}"
                "CMAKE_GENERATOR=set:${CMAKE_GENERATOR}" "CXX=set:${CMAKE_CXX_COMPILER}"
                "CUDACXX=set:${CMAKE_CUDA_COMPILER}" "OUTSIDE=set:${outside}"
                "SOURCE=set:${PROJECT_SOURCE_DIR}" "BUILD=set:${PROJECT_BINARY_DIR}")
if(_warpbook_has_stf)
  cmake_path(SET cccl_root NORMALIZE "${_warpbook_cccl_headers}/../..")
  list(APPEND environment "CCCL_ROOT=set:${cccl_root}")
endif()
if(TARGET printf_hip)
  list(APPEND environment "HIP_PATH=set:${WARPBOOK_HIP_INCLUDE_DIR}/..")
endif()

function(add_packaging_check name kind)
  warpbook_add_check(test.packaging.${name} ${ARGN} LABELS ${kind} test packaging TIMEOUT 900)
  _warpbook_set_if_declared(test.packaging.${name} ENVIRONMENT_MODIFICATION "${environment}")
endfunction()

function(add_script name script)
  add_packaging_check(${name} cpu COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" ${ARGN})
  set_tests_properties(test.packaging.${name} PROPERTIES FIXTURES_REQUIRED outside FIXTURES_SETUP ${name})
endfunction()

function(add_gpu_run name script)
  add_packaging_check(${name} gpu COMMAND warpbook_if_gpu ${ARGN})
  _warpbook_set_if_declared(test.packaging.${name} FIXTURES_REQUIRED "outside;${script}")
endfunction()

add_packaging_check(make_folder cpu COMMAND sh -c
                    [[ln -sfn "$(mktemp -d -t 'warpbook outside.XXXXXX')" "$OUTSIDE"]])
add_packaging_check(remove_folder cpu COMMAND sh -c [[rm -r "$(readlink "$OUTSIDE")" "$OUTSIDE"]])
set_tests_properties(test.packaging.make_folder PROPERTIES FIXTURES_SETUP outside)
set_tests_properties(test.packaging.remove_folder PROPERTIES FIXTURES_CLEANUP outside)

add_script(no_nvcc no_nvcc "${CMAKE_MAKE_PROGRAM}")
add_script(export export)
add_script(architectures architectures)

set(exported printf_nvrtc reduce_thrust)  # One with a library, and one that the CPU can run.
if(WARPBOOK_FULL)
  get_property(exported GLOBAL PROPERTY _warpbook_samples)
  list(FILTER exported EXCLUDE REGEX "_cpu$")
endif()
foreach(sample IN LISTS exported)
  add_script(export.${sample} build_export ${sample})
  set(project "${outside}/export.${sample}")
  add_gpu_run(export.${sample}.run_cmake export.${sample} "${project}/build/${sample}"
              STDOUT "${project}/${sample}.stdout")
  add_gpu_run(export.${sample}.run_nvcc export.${sample} "${project}/${sample}"
              STDOUT "${project}/${sample}.stdout")
  # The nvcc line records no path to the toolkit's libraries.
  _warpbook_set_if_declared(test.packaging.export.${sample}.run_nvcc ENVIRONMENT_MODIFICATION
                            "LD_LIBRARY_PATH=path_list_append:${CUDAToolkit_LIBRARY_DIR}")
endforeach()

add_script(own_step own_step)
set(own_step "${outside}/own_step/build/ladder_transpose" --size 67)
add_gpu_run(own_step.is_timed own_step ${own_step} --step mine STDERR_CONTAINS "\nmine  ")
add_gpu_run(own_step.is_checked own_step ${own_step} EXIT_CODE 1 STDERR_CONTAINS "negated: 4489 of")

foreach(way IN ITEMS find_package FetchContent add_subdirectory)
  add_script(${way} build_consumer ${way})
  add_gpu_run(${way}.run ${way} "${CMAKE_CTEST_COMMAND}" --test-dir "${outside}/${way}/build"
              --output-on-failure --no-tests=error -L gpu)
endforeach()

add_script(cxx_consumer cxx_consumer)
add_script(declarations declarations)
add_script(team_checks team_checks)
add_script(slurm slurm)
add_script(toolkit_layout toolkit_layout "${CCCL_DIR}")
add_script(settings settings "${CCCL_DIR}" "${_warpbook_cccl_headers}")

# The archive must hold every sample.
if(NOT _warpbook_is_limited)
  add_script(archive archive)
  add_gpu_run(archive.accept archive "${outside}/archive/unpacked/bin/warpbook_accept"
              --output "${outside}/archive/gpu reports")
endif()

list(LENGTH exported count)
_warpbook_report("Packaging tests" "with ${count} exported samples built")
