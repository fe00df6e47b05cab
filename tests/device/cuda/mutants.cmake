plant(cuda_warp width_ignored shuffles/i32 "shuffled values: "
      "__shfl_up_sync(~0U, values[i], distance, width)" "__shfl_up_sync(~0U, values[i], distance)")
plant(cuda_atomics lost_updates i32/fetch_add "values found in a cell: "
      "old = cell.fetch_add(value, relaxed)" "cell.store((old = cell.load()) + value)")
plant(cuda_groups wrong_kind tiles/32 "what each thread learnt: " "exclusive_scan" "inclusive_scan")
plant(cuda_pipeline wrong_stage thread/2_stages "reversed tiles: "
      "&staged[fetched % Stages][own]" "&staged[0][own]")
plant(cuda_hopper own_block cluster/2 "the next block's values: "
      "cluster.block_rank() + 1" "cluster.block_rank()")
