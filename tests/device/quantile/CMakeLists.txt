# With fast math, under which a careless conversion would flush subnormals.
warpbook_add_device_test(random NVCC_OPTIONS --use_fast_math OPTIMISE_HOST LIBRARIES warpbook_trials)
warpbook_add_device_test(stages OPTIMISE_HOST)
