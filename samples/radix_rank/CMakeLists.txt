warpbook_add_sample(radix_rank_thrust THRUST)
warpbook_add_sample(radix_rank_block)
warpbook_add_sample_run(radix_rank_block partial_tile ARGS --size 77)
