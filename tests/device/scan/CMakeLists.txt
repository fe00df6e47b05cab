warpbook_add_device_test(sizes OPTIMISE_HOST)
warpbook_add_device_test(contract BUNDLE all)
warpbook_add_device_test(iterators BUNDLE all LABELS quick)
warpbook_add_device_test(past_32_bits BUNDLE all LABELS large)
