add_mutant(top_k_device flipped_direction ARGS --size 20000 CAUGHT_BY "indices: "
           REPLACE "smallest ? warpbook::TopK::smallest" WITH "!smallest ? warpbook::TopK::smallest")
add_mutant(top_k_sampling step_not_counted CAUGHT_BY "may draw token"
           REPLACE "++steps[threadIdx.x]" WITH "steps[threadIdx.x] = 0")
function(add_top_k_mutant fault header filter)
  add_mutant(test_top_k_stages ${fault} IN common/warpbook/detail/top_k/${header} ARGS --filter ${filter}
             CAUGHT_BY "indices of the " ${ARGN})
endfunction()
add_top_k_mutant(later_ties_pass search.cuh warp/9x257 REPLACE "1U << (31 - __clz(equal))" WITH "equal & -equal")
add_top_k_mutant(last_subrange_closed search.cuh tree/2x12007 REPLACE "head + passed.count + tail" WITH "head + passed.count + tail / 2")
add_top_k_mutant(unstable_merge rank.cuh block/3x2048 REPLACE "starts[item] < slot" WITH "starts[item] > slot")
add_top_k_mutant(spare_keys_kept small_k.cuh block/1x16001 REPLACE "count > slots.kept" WITH "count < slots.kept")
add_top_k_mutant(kth_key_left_out large_k.cuh large_k/2x5000 REPLACE "kth.ties_before + 1" WITH "kth.ties_before")
add_top_k_mutant(unstable_lane short_segments.cuh short/9x17 REPLACE "ordered[j] < ordered[i]" WITH "ordered[j] <= ordered[i]")
add_top_k_mutant(half_of_each_subrange build.cuh tree/2x12007 REPLACE "distance >= lanes" WITH "2 * distance >= lanes")
add_mutant(top_k_sampling nan_overlooked IN common/warpbook/detail/sampling/row.cuh CAUGHT_BY "sequence 0 may draw"
           REPLACE "best = greater_of(best, logits[j])" WITH "best = fmaxf(best, logits[j])" ARGS --size 1002)
add_mutant(test_top_k_stages filled_to_the_bound IN common/warpbook/detail/top_k/results.cuh
           ARGS --filter k_of_0 CAUGHT_BY "filled slots of one segment" REPLACE "segments.count();" WITH "3;")
