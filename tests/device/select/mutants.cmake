# Outputs have just the room needed, so no fault may raise the number of results.
set(internals common/warpbook/detail/select)
add_mutant(test_select_filter flags_of_one IN ${internals}/filter_conditions.cuh
           ARGS --filter filter_flagged/f64_by_u8/500_in_1000/small CAUGHT_BY "the number of results: 1 of 1"
           REPLACE "bytes.items[i] != 0" WITH "bytes.items[i] == 1")
# The results stay right: only the predicate can tell.
add_mutant(test_select_iterators padding_tested IN ${internals}/filter_conditions.cuh
           ARGS --filter predicate_calls/tuned/small CAUGHT_BY "calls of the predicate: "
           REPLACE "i < count && passes(own.items[i])" WITH "passes(own.items[i]) && i < count")
add_mutant(test_select_filter gathered_in_place IN ${internals}/gather.cuh
           ARGS --filter millions/flagged CAUGHT_BY "selected values: " REPLACE "return are_apart;" WITH "return true;")

set(internals common/warpbook/detail/runs)
add_mutant(test_select_runs length_cut_at_a_warp_tile IN ${internals}/encode.cuh
           ARGS --filter encode/tiny_tiles/up_to_100/small CAUGHT_BY "lengths: "
           REPLACE "counts.continues ? before.last : 0" WITH "0")
add_mutant(test_select_runs swapped_carry IN ${internals}/reduce.cuh
           ARGS --filter reduce/tiny_tiles/up_to_100/small CAUGHT_BY "totals: "
           REPLACE "combine(before.last, warp_tile.totals[0])" WITH "combine(warp_tile.totals[0], before.last)")
add_mutant(test_select_runs padding_combined IN ${internals}/reduce.cuh
           ARGS --filter operands/tuned/up_to_5/small CAUGHT_BY "wrong calls of the operator"
           REPLACE "found.heads | ~items.item_mask<items_per_thread>()" WITH "found.heads")
foreach(back_end IN ITEMS thrust thrust_cpu)
  add_mutant(filter_${back_end} flipped_test CAUGHT_BY "remove_if: "
             REPLACE "values.end(), is_odd)" WITH "values.end(), is_even)")
  add_mutant(group_by_${back_end} sort_left_out CAUGHT_BY "keys: expected "
             REPLACE "thrust::sort_by_key(keys.begin(), keys.end(), values.begin());" WITH "")
endforeach()
add_mutant(filter_cub dropped_half CAUGHT_BY "selected: expected "
           REPLACE "kept_count.data(), count," WITH "kept_count.data(), count / 2,")
add_mutant(filter_device dropped_half CAUGHT_BY "kept: expected "
           REPLACE "flags.data(), values.size()," WITH "flags.data(), values.size() / 2,")
add_mutant(group_by_device unsorted_values CAUGHT_BY "sums: "
           REPLACE "values.data(), sorted_rows.data()" WITH "values.data(), kept_rows.data()")
