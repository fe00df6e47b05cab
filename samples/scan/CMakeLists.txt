warpbook_add_sample(scan_thrust THRUST)
warpbook_add_sample(scan_device)
warpbook_add_sample_run(scan_device segments ARGS --size 100000 --segment 5 --exclusive)
warpbook_add_sample(scan_recurrence)
