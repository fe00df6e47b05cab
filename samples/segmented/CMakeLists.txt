warpbook_add_sample(segmented_reduce_device)
warpbook_add_sample_run(segmented_reduce_device min ARGS --op min)
warpbook_add_sample_run(segmented_reduce_device max ARGS --op max)
warpbook_add_sample(segmented_spmv)
