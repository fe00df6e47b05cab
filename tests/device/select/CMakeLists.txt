warpbook_add_device_test(filter BUNDLE all LIBRARIES warpbook_trials)
warpbook_add_device_test(runs BUNDLE all LIBRARIES warpbook_trials)
warpbook_add_device_test(contract BUNDLE all LIBRARIES warpbook_trials)
warpbook_add_device_test(iterators BUNDLE all LIBRARIES warpbook_trials LABELS quick)
