warpbook_add_sample(quantile_device)
warpbook_add_sample_run(quantile_device nearest ARGS --size 20000 --quantiles 0,0.999 --method nearest)
