_warpbook_use_dependency(benchmark "Benchmarks")
link_libraries(warpbook_compiled_harness)

set(results "${PROJECT_BINARY_DIR}/results")
set(runs "")
add_custom_target(benchmark_programs)  # Builds them, and runs none.

# The test shows that the cases chosen by `filter` run and verify their results. Speed is not a
# test: CI's GPUs are often shared. Libraries follow.
macro(add_benchmark family filter)
  _warpbook_add_cuda_program(bench_${family} benchmark::benchmark ${ARGN})
  warpbook_add_check(test.${family}.benchmark COMMAND bench_${family} --benchmark_filter=${filter}
                     STDOUT bench_${family}.stdout LABELS gpu test ${family} large)
  if(TEST test.${family}.benchmark)
    list(APPEND runs COMMAND bench_${family} "--benchmark_out=${results}/${family}.json")
    add_dependencies(benchmark_programs bench_${family})
  endif()
endmacro()

add_benchmark(log /26250/)
add_benchmark(radix_rank /8_bits/)
add_benchmark(radix_sort /u[0-9]+/1048576/)
add_benchmark(reduce /65536/)
add_benchmark(scan /1048576/)
add_benchmark(axis x1048576x2/)
add_benchmark(select /1048576/)
if(TARGET CUDA::cusparse)
  add_benchmark(segmented [mv]/f32_power_law/4194304/ CUDA::cusparse)
else()
  message(WARNING "bench_segmented is left out, since the toolkit has no cuSPARSE.")
endif()
add_benchmark(segmented_sort power_law/4194304/)
add_benchmark(top_k 64x128256/)
add_benchmark(quantile 1x1048576/)
add_benchmark(sampling f32_.*/1x128256/)
add_benchmark(histogram /1048576/)
add_benchmark(pipeline /1[07]+x1024/ CUDA::cufft CUDA::cublas)

# The survey spans every primitive, as the contract suite does.
_warpbook_add_cuda_program(bench_survey)
add_subdirectory(survey)
warpbook_add_check(test.contract.survey COMMAND bench_survey --cases 60
                   STDOUT bench_survey.stdout LABELS gpu test contract large)
if(TEST test.contract.survey)
  list(APPEND runs COMMAND bench_survey "--output=${results}/survey.json")
  add_dependencies(benchmark_programs bench_survey)
endif()

# FlashInfer is an optional peer. docs/toolkits.md says how to get it.
set(FLASHINFER_ROOT "$ENV{FLASHINFER_ROOT}" CACHE PATH "The folder that holds flashinfer/sampling.cuh")
foreach(program bench_top_k bench_sampling bench_survey)
  if(FLASHINFER_ROOT)
    target_include_directories(${program} SYSTEM PRIVATE "${FLASHINFER_ROOT}")
    target_compile_definitions(${program} PRIVATE WARPBOOK_HAS_FLASHINFER)
    target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  endif()
endforeach()

# Refused with no GPU too, and before the last run's figures are overwritten.
warpbook_add_check(test.usage.benchmark_filter EXIT_CODE 2 STDERR_CONTAINS "matches no case"
                   LABELS cpu test usage
                   COMMAND sh -c [[echo 1 >kept; "$@"; code=$?; test -s kept && exit $code]] sh
                           $<TARGET_FILE:bench_scan> --benchmark_filter=absent --benchmark_out=kept)
_warpbook_forbid_probe(test.usage.benchmark_filter)

if(NOT runs)
  set(runs COMMAND "${CMAKE_COMMAND}" -E echo "No family of WARPBOOK_FAMILIES has a benchmark."
           COMMAND "${CMAKE_COMMAND}" -E false)
endif()

# One after another, each printing a row as a case ends.
add_custom_target(bench COMMAND "${CMAKE_COMMAND}" -E make_directory "${results}" ${runs}
                  COMMAND "${CMAKE_COMMAND}" -E echo "The figures are saved in ${results}"
                  USES_TERMINAL VERBATIM)
