warpbook_add_device_test(types BUNDLE host LIBRARIES checked_sort radix_sorters)
warpbook_add_device_test(random BUNDLE host LIBRARIES checked_sort radix_sorters warpbook_trials)
warpbook_add_device_test(stages LIBRARIES checked_sort)  # Compiles its own sorts, so that a mutant can change them.
warpbook_add_device_test(msd LIBRARIES checked_sort)
warpbook_add_device_test(contract BUNDLE host LIBRARIES checked_sort radix_sorters LABELS quick)
warpbook_add_device_test(past_32_bits BUNDLE host LIBRARIES radix_sorters LABELS large)
warpbook_add_device_test(float_order NVCC_OPTIONS --use_fast_math)
_warpbook_start_early(test.radix_sort.types)
_warpbook_start_early(test.radix_sort.stages)
