warpbook_add_device_test(limits BUNDLE all OPTIMISE_HOST)
warpbook_add_device_test(random BUNDLE all OPTIMISE_HOST)
warpbook_add_device_test(in_float NVCC_OPTIONS --use_fast_math)
