# Most of the samples' faults are the mistake that the sample warns of.
add_mutant(warp_softmax total_in_every_lane CAUGHT_BY "shares: "
           REPLACE "from_lane_0(WarpReduce(storage[warp]).Sum(total))"
           WITH "WarpReduce(storage[warp]).Sum(total)")
add_mutant(warp_compact dropped_tail CAUGHT_BY "kept values: "
           REPLACE "first < columns" WITH "first + row_lanes <= columns")
add_mutant(block_running_total carry_forgotten CAUGHT_BY "balances: "
           REPLACE "total += tile_total" WITH "total = tile_total")
add_mutant(block_layouts exchange_left_out CAUGHT_BY "BGR, loaded striped: "
           REPLACE "Exchange(storage.exchange).StripedToBlocked(items, items)" WITH "{}")
add_mutant(block_histogram padding_counted CAUGHT_BY "counts by atomics: 1 of 256"
           REPLACE "level == 0 ? padded : 0" WITH "0")
add_mutant(block_run_length runs_cut_at_tiles CAUGHT_BY "runs: 1 of 1"
           REPLACE "differ, values[first - 1])" WITH "differ)")
add_mutant(block_top_k padded_with_zeros CAUGHT_BY "best columns: 158 of 160"
           REPLACE "worst{-INFINITY," WITH "worst{0,")
add_mutant(segmented_statistics null_scratch CAUGHT_BY "medians: "
           REPLACE "sort(scratch.data()," WITH "sort(nullptr,")
add_mutant(bulk_copy_reduce dropped_tail CAUGHT_BY "sum: 1 of 1"
           REPLACE "thread < count - copied" WITH "false")
add_mutant(test_collectives_warp_reduce count_ignored ARGS --filter int/7x CAUGHT_BY "by lane: 6 of"
           REPLACE "warp.Sum(own, length)" WITH "warp.Sum(own)")
add_mutant(test_collectives_warp_scan wrong_lane ARGS --filter non_commutative/8x CAUGHT_BY "by lane: "
           REPLACE "values[thread], blockIdx.x)" WITH "values[thread], 0)")
add_mutant(test_collectives_block_scan swapped_carry ARGS --filter raking/non_commutative/33x
           CAUGHT_BY "by value: " REPLACE "Op{}(carried, tile_total)" WITH "Op{}(tile_total, carried)")
add_mutant(test_collectives_load_store past_the_end ARGS --filter direct/u32/33x
           CAUGHT_BY "by valid count: 99 of" REPLACE "S::size, items, valid)" WITH "S::size, items, valid + 1)")
add_mutant(test_collectives_exchange wrong_way ARGS --filter at_once/u32/64x CAUGHT_BY "items, by way: "
           REPLACE "BlockedToWarpStriped(" WITH "BlockedToStriped(")
add_mutant(test_collectives_histogram restarted ARGS --filter sort/bins=7/ CAUGHT_BY "counts with 0 of 0: "
           REPLACE ".Composite(" WITH ".Histogram(")
add_mutant(test_collectives_run_length no_successor ARGS --filter flags/33x CAUGHT_BY "flags: "
           REPLACE "rises, values[1 + tile_first + S::size])" WITH "rises)")
add_mutant(test_collectives_merge_sort ties_reordered ARGS --filter keys/32x CAUGHT_BY "by valid count: "
           REPLACE "MoreHundreds{}, valid," WITH "[](int a, int b) { return a > b; }, valid,")
add_mutant(test_collectives_segmented flipped_direction ARGS --filter sort/few_short/gap=3
           CAUGHT_BY "sorted keys: " REPLACE "StableSortPairsDescending" WITH "StableSortPairs")
add_mutant(test_collectives_bulk_copy dropped_tail ARGS --filter announced/48 CAUGHT_BY "copied bytes: "
           REPLACE "i < size;" WITH "i < size - 1;")
add_mutant(test_collectives_warp_movement past_the_end ARGS --filter store/striped CAUGHT_BY "items: "
           REPLACE "warp.first, items, warp.valid);" WITH "warp.first, items, warp.valid + 1);")
add_mutant(test_collectives_tile_sorts bit_left_out ARGS --filter block/f32 CAUGHT_BY "sorted keys: "
           REPLACE "sort.Sort(own_keys, own_values, begin_bit," WITH "sort.Sort(own_keys, own_values, 1,")
add_mutant(test_collectives_neighbours no_predecessor ARGS --filter Left/across/33x
           CAUGHT_BY "items, by block: 99 of" REPLACE "op, values[0])" WITH "op)")
plant(collectives_operators unsigned_maximum i32/maximum "the running results: "
      "Warp(storage.whole).Reduce(own[0], Op{})"
      "std::is_same_v<T, int> ? T(cub::WarpReduce<unsigned>(reinterpret_cast<cub::WarpReduce<unsigned>::TempStorage&>(storage.whole)).Reduce(unsigned(own[0]), Op{})) : own[0]")
