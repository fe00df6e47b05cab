warpbook_add_device_test(limits BUNDLE all OPTIMISE_HOST)
warpbook_add_device_test(random BUNDLE all OPTIMISE_HOST)
