warpbook_add_device_test(types BUNDLE host OPTIMISE_HOST LIBRARIES radix_sorters)
warpbook_add_device_test(random BUNDLE host LIBRARIES radix_sorters warpbook_trials)
warpbook_add_device_test(stages OPTIMISE_HOST)  # Compiles its own sorts, so that a mutant can change them.
warpbook_add_device_test(contract BUNDLE host LIBRARIES radix_sorters LABELS quick)
warpbook_add_device_test(past_32_bits BUNDLE host LIBRARIES radix_sorters LABELS large)
warpbook_add_device_test(float_order NVCC_OPTIONS --use_fast_math)
