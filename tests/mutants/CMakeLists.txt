# The planted faults. mutants.cmake says how one is declared.
include(mutants.cmake)
include(conformance.cmake)

# printf
foreach(program IN ITEMS printf_thrust printf_thrust_cpu)
  add_mutant(${program} dropped_tail CAUGHT_BY "values: 1 missing (-) and 0 extra"
             REPLACE "blocks * block_threads," WITH "blocks * block_threads - 1,")
endforeach()
add_mutant(printf_grid duplicated_line CAUGHT_BY "positions: 0 missing (-) and 1 extra"
           REPLACE "const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;"
           WITH [[const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
                  if (x + y + z == 0) printf("[0, 0]:\t\tx = 0, y = 0, z = 0\n");]])
add_mutant(printf_nvrtc off_by_one CAUGHT_BY "values: 11 missing (-) and 11 extra"
           REPLACE "+ index.x;" WITH "+ index.x + 1;")
add_mutant(printf_fifo dropped_tail CAUGHT_BY "lines: 1 missing (-) and 0 extra"
           REPLACE "line < lines" WITH "line < lines - 1")
add_mutant(printf_fifo wrong_survivors ARGS --fifo-bytes 1048576
           CAUGHT_BY "not true: some lines arrived whole" REPLACE "3 * line + 2" WITH "3 * line + 3")
add_mutant(test_printf_lines wrong_return ARGS --filter grid/rotated CAUGHT_BY "return values: 1 of"
           REPLACE [[returns[thread] = printf("%s|]]
           WITH [[returns[thread] = (thread == 9) + printf("%s|]])
add_mutant(test_printf_formats flipped_width ARGS --filter %s/ CAUGHT_BY "lines: "
           REPLACE "printf(call.format, call.star_width" WITH "printf(call.format, -call.star_width")
add_mutant(test_printf_flush flush_left_out ARGS --filter device_synchronize
           CAUGHT_BY "not true: the line arrived at the flush point"
           REPLACE "WARPBOOK_CHECK(cudaDeviceSynchronize());" WITH "")

# The log
add_mutant(printf_log unsorted CAUGHT_BY "lines: 10 of 10" REPLACE "all.sort();" WITH "")
add_mutant(test_log_lines flat_block IN common/warpbook/detail/log/append.cuh
           ARGS --filter positions CAUGHT_BY "lines: "
           REPLACE "threadIdx.z * blockDim.y + threadIdx.y" WITH "threadIdx.y")
add_mutant(test_log_buffer last_unit_unused IN common/warpbook/detail/log/append.cuh
           ARGS --filter two_warps CAUGHT_BY "unreadable bytes: "
           REPLACE "<= buffer.capacity" WITH "< buffer.capacity")
add_mutant(test_log_buffer silent_drop IN common/warpbook/detail/log/append.cuh
           ARGS --filter two_warps CAUGHT_BY "kept and dropped records in "
           REPLACE "fetch_add(1," WITH "fetch_add(0,")

# Radix rank
foreach(program IN ITEMS radix_rank_thrust radix_rank_thrust_cpu)
  add_mutant(${program} flipped_direction CAUGHT_BY "ranks, ascending: "
             REPLACE "descending ? ~key : key" WITH "descending ? key : ~key")
endforeach()
add_mutant(radix_rank_block unstable_layout CAUGHT_BY "striped, ascending: "
           REPLACE "item * warp_threads + lane"
           WITH "lane * keys_per_thread + item")
add_mutant(radix_rank_block pass_left_out CAUGHT_BY "sorted keys: "
           REPLACE "first_bit < key_bits" WITH "first_bit < key_bits - digit_bits")
add_mutant(test_radix_rank_block wrong_digit ARGS --filter match/130x1x1/keys=4/bits=5/u16
           CAUGHT_BY "ranks of equal digits at bit 5: "
           REPLACE "push_back(tile.digit.first_bit)" WITH "push_back(tile.digit.first_bit & ~1)")

add_mutant(test_radix_rank_partial_tiles unstable IN common/warpbook/block/radix_rank.cuh
           ARGS --filter 256x1x1/keys=16/bits=8 CAUGHT_BY "ranks: "
           REPLACE "use(item, next_rank - 1)"
           WITH "use(item, next_rank - __popc(sharing & up_to_mine) + __popc(sharing & ~up_to_mine))")

# Radix sort
add_mutant(radix_sort_device flipped_direction ARGS --descending CAUGHT_BY "order: "
           REPLACE "settings.descending ? warpbook::SortOrder::descending"
           WITH "settings.descending ? warpbook::SortOrder::ascending")
function(add_stage_mutant fault header filter)
  add_mutant(test_radix_sort_stages ${fault} IN common/warpbook/device/detail/radix_sort/${header}
             ARGS --filter ${filter} ${ARGN})
endfunction()
add_stage_mutant(zeros_differ keys.cuh f32+4/around/small_tile CAUGHT_BY "sorted keys of "
                 REPLACE "key > sign ?" WITH "key >= sign ?")
add_stage_mutant(later_tile_wins merge.cuh f32+4/around/two_small_tiles CAUGHT_BY "sorted keys of "
                 REPLACE "first + i < own_tile ?" WITH "first + i > own_tile ?")
add_stage_mutant(dropped_tail store.cuh u64/around/two_large_tiles CAUGHT_BY "sorted keys of "
                 REPLACE "first < run.size;" WITH "first < run.size && run.source < TileSize - 99;")
add_stage_mutant(long_tie_accepted ties.cuh shortcut/tie_last CAUGHT_BY "of 24001 257 tied keys"
                 REPLACE "has_failed.store(1," WITH "has_failed.store(0,")

# Reduce
foreach(program IN ITEMS reduce_thrust reduce_thrust_cpu)
  add_mutant(${program} dropped_tail CAUGHT_BY "sum: 1 of 1 values wrong"
             REPLACE "device_values.end(), 0.0" WITH "device_values.end() - 1, 0.0")
endforeach()
add_mutant(reduce_block graph_left_out CAUGHT_BY "sum as a graph: 1 of 1"
           REPLACE "WARPBOOK_CHECK(cudaGraphLaunch(executable, stream));" WITH "")
add_mutant(reduce_stf launch_left_out CAUGHT_BY "sum with stream_ctx: 1 of 1"
           REPLACE "sum_per_block<<<1, block_threads, 0, stream>>>(partial, out);" WITH "")
add_mutant(reduce_device flipped_direction ARGS --op max CAUGHT_BY "max: 1 of 1"
           REPLACE "warpbook::Max{}" WITH "warpbook::Min{}")
add_mutant(test_reduce_block off_by_one IN tests/device/reduce/block_kernel.cuh
           ARGS --filter raking/non_commutative/33x CAUGHT_BY "partial tiles: 32 of 33"
           REPLACE "static_cast<int>(blockIdx.x) + 1" WITH "max(static_cast<int>(blockIdx.x), 1)")
add_mutant(test_reduce_sizes dropped_tail IN common/warpbook/device/detail/reduce_tile.cuh
           ARGS --filter u32/few_blocks CAUGHT_BY "results of 8191 values, by offset: "
           REPLACE "leftover < count" WITH "leftover + 1 < count")
add_mutant(test_reduce_contract finite_identity IN common/warpbook/operators.cuh
           ARGS --filter infinities CAUGHT_BY "min of +inf: 1 of 1"
           REPLACE "Limits::has_infinity ? Limits::infinity() : Limits::max()" WITH "Limits::max()")
add_mutant(reduce_exact dropped_tail CAUGHT_BY "exact sum: 1 of 1"
           REPLACE "values.size(), exact.data()" WITH "values.size() - 1, exact.data()")
add_mutant(test_reduce_exact rounded_twice IN common/warpbook/device/detail/exact_sum/accumulator.cuh
           ARGS --filter just_over_a_tie CAUGHT_BY "sum among 0 pairs: 1 of 1"
           REPLACE "is_inexact ? top | 1 : top" WITH "top")
add_mutant(test_reduce_exact overfull_bins IN common/warpbook/device/detail/exact_sum/kernel.cuh
           ARGS --filter full_bins CAUGHT_BY "sum: 1 of 1" REPLACE "1U << 13U" WITH "1U << 15U")

# Scan
add_mutant(scan_device wrong_start ARGS --exclusive CAUGHT_BY "sums: 1000003 of 1000003"
           REPLACE "/*initial=*/0" WITH "1")
add_mutant(test_scan_sizes swapped_levels IN common/warpbook/device/detail/scan/block.cuh
           ARGS --filter non_commutative/around/few_full_tiles CAUGHT_BY "results of 589823 values"
           REPLACE "op_(total, before)" WITH "op_(before, total)")
# The results stay right: only the operator can tell.
add_mutant(test_scan_sizes padding_seen IN common/warpbook/device/detail/scan/run.cuh
           ARGS --filter operands/default/1x1001 CAUGHT_BY "wrong calls for the "
           REPLACE "IsPlain || first + i < count_" WITH "true")
# Right to within rounding, but grouped by which block drew the tile.
add_mutant(test_scan_contract order_by_timing IN common/warpbook/device/detail/scan/block.cuh
           ARGS --filter same_bits/1000_runs/1x20000003 CAUGHT_BY "sums that differ, by run: "
           REPLACE "run.scan(before, has_before);"
           WITH "run.scan(blockIdx.x % 2 == 0 ? before : before + 1 - 1, has_before);")

# Pipeline
foreach(program IN ITEMS pipeline_thrust pipeline_thrust_cpu)
  add_mutant(${program} nan CAUGHT_BY "FFT(x) of signal 0"
             REPLACE "return Complex(sum);" WITH "return item == 7 ? Complex(NAN) : Complex(sum);")
endforeach()
add_mutant(pipeline_libraries dropped_tail CAUGHT_BY "scan of signal 0: 1 of 200"
           REPLACE "count = 2 * n_ * batch_" WITH "count = 2 * n_ * batch_ - 1")
add_mutant(test_pipeline_stages wrong_stream IN tests/device/pipeline/chain.cuh
           ARGS --filter slow_producer CAUGHT_BY "FFT(x) of signal 0"
           REPLACE "WARPBOOK_CHECK(cufftSetStream(plan_, stream));" WITH "")
add_mutant(pipeline_fused wrong_kind CAUGHT_BY "scan of signal 0: "
           REPLACE "kind = job.exclusive ?" WITH "kind = !job.exclusive ?")
add_mutant(pipeline_fused one_segment ARGS --size 37 --batch 5 CAUGHT_BY "scan of signal 1: "
           REPLACE "shape{job.batch, 2 * job.n}" WITH "shape{1, job.batch * 2 * job.n}")
add_mutant(test_pipeline_block_fft coarse_twiddles IN common/warpbook/block/fft.cuh
           ARGS --filter 4096x1/random CAUGHT_BY "spectra (error "
           REPLACE "-2.0 * steps" WITH "-2.0000005 * steps")
add_mutant(test_pipeline_fused dropped_warp IN common/warpbook/device/detail/fused_pipeline_kernel.cuh
           ARGS --filter 100/inclusive CAUGHT_BY "scan of signal 3: "
           REPLACE "earlier < warp;" WITH "earlier + 1 < warp;")

# Collectives. Most faults are the mistake that the sample warns of.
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
add_mutant(block_top_k padded_with_zeros CAUGHT_BY "best columns: 160 of 160"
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
