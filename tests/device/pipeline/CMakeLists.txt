warpbook_add_device_test(stages BUNDLE all LIBRARIES CUDA::cufft CUDA::cublas)
warpbook_add_device_test(block_fft BUNDLE all LABELS quick)
warpbook_add_device_test(fused BUNDLE all OPTIMISE_HOST LIBRARIES CUDA::cufft CUDA::cublas)
