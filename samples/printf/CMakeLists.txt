warpbook_add_sample(printf_thrust THRUST)
warpbook_add_sample(printf_grid)
warpbook_add_sample(printf_nvrtc LIBRARIES CUDA::nvrtc)
warpbook_add_sample_run(printf_nvrtc compile_only CPU ARGS --compile-only LABELS quick)
warpbook_add_sample(printf_fifo)
warpbook_add_sample_run(printf_fifo overflow ARGS --fifo-bytes 1048576 LABELS faults)
warpbook_add_sample(printf_log)
warpbook_add_sample_run(printf_log crash ARGS --crash LABELS faults)
include(hip.cmake)

# No NVRTC knows sm_990 or sm_76, so these stand for a GPU that is newer than the toolkit.
warpbook_add_check(test.printf.nvrtc_newer_gpu COMMAND printf_nvrtc --compile-only --architecture 990
                   STDOUT printf_nvrtc.compile_only.stdout STDERR_CONTAINS "=compute_1"
                   LABELS cpu test printf)
warpbook_add_check(test.printf.nvrtc_ptx COMMAND printf_nvrtc --architecture 76
                   STDOUT printf_nvrtc.stdout STDERR_CONTAINS "=compute_75" LABELS gpu test printf)
