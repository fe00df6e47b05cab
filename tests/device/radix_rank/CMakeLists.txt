# Two files, so that they compile in parallel. Each further one would parse CUB again.
add_library(radix_rank_kernels STATIC kernels_counters.cu kernels_match.cu)
target_link_libraries(radix_rank_kernels PRIVATE warpbook_test_support CCCL::CCCL warpbook_primitives
                                                 warpbook_warnings)

warpbook_add_device_test(block OPTIMISE_HOST LIBRARIES radix_rank_kernels)
warpbook_add_device_test(partial_tiles LABELS quick)
