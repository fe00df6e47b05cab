_warpbook_use_dependency(benchmark "Benchmarks")

_warpbook_add_cuda_program(bench_reduce benchmark::benchmark)
# That it runs and verifies its results. Speed is not a test: CI's GPUs are often shared.
warpbook_add_check(test.reduce.benchmark COMMAND bench_reduce --benchmark_filter=/65536/
                   STDOUT bench_reduce.stdout LABELS gpu test reduce large)
