warpbook_add_device_test(stages LIBRARIES CUDA::cufft CUDA::cublas)
warpbook_add_device_test(block_fft)
warpbook_add_device_test(fused OPTIMISE_HOST LIBRARIES CUDA::cufft CUDA::cublas)
