# python_module is a project of its own. Its test exports it, and installs the copy into the build.
find_program(WARPBOOK_PYTHON python3 DOC "The Python that runs the NumPy tests")
execute_process(COMMAND "${WARPBOOK_PYTHON}" -c "import nanobind, numpy, pip, scikit_build_core"
                RESULT_VARIABLE is_missing OUTPUT_QUIET ERROR_QUIET)
if(NOT WARPBOOK_PACKAGING_TESTS)
  _warpbook_report("python_module" "left out: WARPBOOK_PACKAGING_TESTS is OFF")
  return()
elseif(is_missing)
  _warpbook_report("python_module" "left out: no python3 with nanobind, scikit-build-core and NumPy (see WARPBOOK_PYTHON)")
  return()
endif()
_warpbook_report("python_module" "built by ${WARPBOOK_PYTHON}")

set(copy "${CMAKE_CURRENT_BINARY_DIR}/copy")
set(installed "${CMAKE_CURRENT_BINARY_DIR}/installed")
warpbook_add_check(test.python.install LABELS cpu test python TIMEOUT 900
                   COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/install.sh" "${CMAKE_COMMAND}" "${WARPBOOK_PYTHON}"
                           "${CMAKE_CUDA_COMPILER}" "${copy}" "${installed}" ${CMAKE_CUDA_ARCHITECTURES})
_warpbook_set_if_declared(test.python.install FIXTURES_SETUP python_module)

function(add_module_test name kind)
  warpbook_add_check(test.python.${name} LABELS ${kind} test python COMMAND ${ARGN})
  _warpbook_set_if_declared(test.python.${name} FIXTURES_REQUIRED python_module)
  _warpbook_set_if_declared(test.python.${name} ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_prepend:${installed}")
endfunction()
set(tests "${WARPBOOK_PYTHON}" -B "${copy}/test_warpbook_ops.py")
add_module_test(refusals cpu ${tests} Refusals)
add_module_test(pytorch gpu warpbook_if_gpu ${tests} PyTorch)
add_module_test(cupy gpu warpbook_if_gpu ${tests} -k cupy)
add_module_test(jax gpu warpbook_if_gpu ${tests} -k jax)
