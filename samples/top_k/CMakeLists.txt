warpbook_add_sample(top_k_sampling)
warpbook_add_sample(top_k_device)
warpbook_add_sample_run(top_k_device smallest ARGS --size 20000 --k 3000 --smallest)
