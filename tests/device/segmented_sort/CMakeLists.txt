warpbook_add_device_test(random BUNDLE host OPTIMISE_HOST LIBRARIES radix_sorters warpbook_trials)
# Compiles its own sorts, so that a mutant can change them.
warpbook_add_device_test(stages OPTIMISE_HOST)
warpbook_add_device_test(types BUNDLE host LIBRARIES radix_sorters)
