warpbook_add_device_test(random BUNDLE host LIBRARIES checked_sort radix_sorters warpbook_trials)
# Compiles its own sorts, so that a mutant can change them.
warpbook_add_device_test(stages LIBRARIES checked_sort)
warpbook_add_device_test(types BUNDLE host LIBRARIES checked_sort radix_sorters)
_warpbook_start_early(test.segmented_sort.random)
_warpbook_start_early(test.segmented_sort.stages)
