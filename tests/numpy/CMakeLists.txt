# The samples that take files, against NumPy itself. Warpbook needs no Python, so this is optional.
find_program(WARPBOOK_PYTHON python3 DOC "The Python that runs the NumPy tests")
execute_process(COMMAND "${WARPBOOK_PYTHON}" -c "import numpy" RESULT_VARIABLE no_numpy
                OUTPUT_QUIET ERROR_QUIET)
if(no_numpy)
  _warpbook_report("NumPy tests" "left out: no python3 with NumPy (see WARPBOOK_PYTHON)")
  return()
endif()
_warpbook_report("NumPy tests" "run by ${WARPBOOK_PYTHON}")

function(check_with_numpy name kind program test_class)
  if(WARPBOOK_HOST_ONLY AND NOT program MATCHES "_cpu$")
    return()  # A refusal needs no GPU, but its program is slow to build.
  endif()
  string(REGEX MATCH "^[a-z_]+" family "${name}")
  warpbook_add_check(test.${name} LABELS ${kind} test ${family}
                     COMMAND "${WARPBOOK_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/against_numpy.py"
                             $<TARGET_FILE:${program}> ${family}_cases.${test_class})
endfunction()

check_with_numpy(reduce.numpy_integers gpu reduce_device IntegerReductions)
check_with_numpy(reduce.numpy_floats gpu reduce_device FloatReductions)
check_with_numpy(reduce.numpy_thrust gpu reduce_thrust Float32Sum)
check_with_numpy(reduce.numpy_thrust_cpu cpu reduce_thrust_cpu Float32Sum)
check_with_numpy(reduce.numpy_refusals cpu reduce_device ReduceRefusals)
check_with_numpy(reduce.numpy_exact gpu reduce_exact ExactSum)
check_with_numpy(scan.numpy_integers gpu scan_device IntegerScans)
check_with_numpy(scan.numpy_floats gpu scan_device FloatScans)
check_with_numpy(scan.numpy_ragged gpu scan_device RaggedScans)
check_with_numpy(scan.numpy_refusals cpu scan_device ScanRefusals)
check_with_numpy(segmented.numpy_ragged gpu segmented_reduce_device RaggedReductions)
check_with_numpy(segmented.numpy_rows gpu segmented_reduce_device RowReductions)
check_with_numpy(segmented.numpy_refusals cpu segmented_reduce_device SegmentedRefusals)
check_with_numpy(select.numpy_filter gpu filter_device Filters)
check_with_numpy(select.numpy_filter_refusals cpu filter_device FilterRefusals)
check_with_numpy(select.numpy_group_by gpu group_by_device GroupBy)
check_with_numpy(select.numpy_group_by_refusals cpu group_by_device GroupByRefusals)
check_with_numpy(radix_sort.numpy_integers gpu radix_sort_device IntegerSorts)
check_with_numpy(radix_sort.numpy_floats gpu radix_sort_device FloatSorts)
check_with_numpy(radix_sort.numpy_refusals cpu radix_sort_device SortRefusals)
check_with_numpy(pipeline.numpy gpu pipeline_libraries Pipeline)
check_with_numpy(pipeline.numpy_fused gpu pipeline_fused Pipeline)
check_with_numpy(pipeline.numpy_accuracy gpu pipeline_fused PipelineAccuracy)
check_with_numpy(pipeline.numpy_thrust_cpu cpu pipeline_thrust_cpu Pipeline)
check_with_numpy(pipeline.numpy_refusals cpu pipeline_libraries PipelineRefusals)

execute_process(COMMAND "${WARPBOOK_PYTHON}" -c "import matplotlib" RESULT_VARIABLE no_matplotlib
                OUTPUT_QUIET ERROR_QUIET)
if(NOT no_matplotlib)
  warpbook_add_check(test.harness.report LABELS cpu test harness
                     COMMAND "${WARPBOOK_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_report.py")
endif()
