warpbook_add_sample(segmented_sort_device)
warpbook_add_sample_run(segmented_sort_device descending ARGS --size 20000 --descending)
