warpbook_add_device_test(stages LIBRARIES CUDA::cufft CUDA::cublas)
