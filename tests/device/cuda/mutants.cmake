plant(cuda_warp width_ignored shuffles/i32 "shuffled values: "
      "__shfl_up_sync(~0U, values[i], distance, width)" "__shfl_up_sync(~0U, values[i], distance)")
plant(cuda_atomics lost_updates i32/fetch_add "values found in a cell: "
      "old = cell.fetch_add(value, relaxed)" "cell.store((old = cell.load()) + value)")
plant(cuda_groups wrong_kind tiles/32 "what each thread learnt: " "exclusive_scan" "inclusive_scan")
plant(cuda_pipeline wrong_stage thread/2_stages "reversed tiles: "
      "&staged[fetched % Stages][own]" "&staged[0][own]")
plant(cuda_hopper own_block cluster/2 "the next block's values: "
      "cluster.block_rank() + 1" "cluster.block_rank()")
add_mutant(groups_reduce one_lane_per_tile CAUGHT_BY "shifted values: "
           REPLACE "atomicMin(least, in_tile)" WITH "atomicMin(least, own)")
add_mutant(atomic_extremes compared_as_ints CAUGHT_BY "highest readings: "
           REPLACE "value > seen" WITH "__float_as_int(value) > __float_as_int(seen)")
add_mutant(async_copy_stencil no_halo CAUGHT_BY "sums: " REPLACE "(sums_in(round) + window - 1)" WITH "sums_in(round)")
plant(cuda_litmus no_fence device/fences "case message_passing/device/fences failed: the forbidden outcome"
      "if (TheOrdering == Ordering::fences) Access::fence" "if (false) Access::fence")
plant(cuda_litmus no_acquire cached_message/device/release_acquire "the forbidden outcome"
      "if (acquires)" "if (false)")
