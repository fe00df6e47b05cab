warpbook_add_device_test(block BUNDLE all)
warpbook_add_device_test(sizes OPTIMISE_HOST)
warpbook_add_device_test(contract BUNDLE all LABELS quick)
warpbook_add_device_test(iterators BUNDLE all)
warpbook_add_device_test(extremes BUNDLE all)
warpbook_add_device_test(past_32_bits BUNDLE all LABELS large)
warpbook_add_device_test(exact)
# The harder case, as it flushes subnormals. reduce_exact covers the usual build.
target_compile_options(test_reduce_exact PRIVATE --use_fast_math)
