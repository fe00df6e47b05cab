warpbook_add_sample(printf_thrust THRUST)
warpbook_add_sample(printf_grid)
warpbook_add_sample(printf_nvrtc LIBRARIES CUDA::nvrtc)
warpbook_add_sample_run(printf_nvrtc compile_only CPU ARGS --compile-only)
