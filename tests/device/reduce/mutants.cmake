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
add_mutant(test_reduce_sizes dropped_tail IN common/warpbook/detail/reduce/tile.cuh
           ARGS --filter u32/few_blocks CAUGHT_BY " values, by offset: "
           REPLACE "leftover < count" WITH "leftover + 1 < count")
add_mutant(test_reduce_contract finite_identity IN common/warpbook/operators.cuh
           ARGS --filter infinities CAUGHT_BY "min of +inf: 1 of 1"
           REPLACE "!Limits::has_infinity" WITH "true")
add_mutant(reduce_exact dropped_tail CAUGHT_BY "exact sum: 1 of 1"
           REPLACE "values.size(), exact.data()" WITH "values.size() - 1, exact.data()")
add_mutant(test_reduce_exact rounded_twice IN common/warpbook/detail/exact_sum/accumulator.cuh
           ARGS --filter just_over_a_tie CAUGHT_BY "sum among 0 pairs: 1 of 1"
           REPLACE "is_inexact ? top | 1 : top" WITH "top")
add_mutant(test_reduce_exact overfull_bins IN common/warpbook/detail/exact_sum/float_bins.cuh
           ARGS --filter full_bins CAUGHT_BY "sum: 1 of 1" REPLACE "1U << 13U" WITH "1U << 15U")
add_mutant(test_reduce_exact lowest_digit_breaks_ties IN common/warpbook/detail/exact_sum/accumulator.cuh
           ARGS --filter f32/known/over_a_tie_by_a_middle_digit CAUGHT_BY "sum among 0 pairs: 1 of 1"
           REPLACE "is_inexact || bits != 0" WITH "bits != 0")
add_mutant(test_reduce_exact overfull_counters IN common/warpbook/detail/exact_sum/double_bins.cuh
           ARGS --filter full_counters CAUGHT_BY "sum: 1 of 1" REPLACE "1U << 12U" WITH "1U << 15U")
add_mutant(test_reduce_exact subnormals_lead_with_one IN common/warpbook/detail/exact_sum/double_bins.cuh
           ARGS --filter f64/known/subnormals CAUGHT_BY "sum among 0 pairs: 1 of 1"
           REPLACE "biased_exponent == 0 ? fraction : " WITH "")
add_mutant(test_reduce_extremes last_tie_wins IN common/warpbook/detail/reduce/arg_extremes.cuh
           ARGS --filter f32/2047 CAUGHT_BY "argmin and argmax of 2047 tied values"
           REPLACE "b.index < a.index" WITH "b.index > a.index")
add_mutant(test_reduce_extremes nan_loses IN common/warpbook/detail/reduce/arg_extremes.cuh
           ARGS --filter f32/2047 CAUGHT_BY "argmin and argmax of 2047 partly NaN values"
           REPLACE "holder == holder" WITH "challenger == challenger")
add_mutant(test_reduce_extremes low_bytes_ignored IN common/warpbook/detail/reduce/narrow_integers.cuh
           ARGS --filter u8/every_place CAUGHT_BY "min and max of 67 planted values"
           REPLACE "words.values[i] << 8U" WITH "words.values[i]")
add_mutant(reduce_cub only_the_size_query CAUGHT_BY "sum: " REPLACE "call(scratch, bytes)" WITH "call(nullptr, bytes)")
add_mutant(reduce_half dropped_last_value CAUGHT_BY "sum: " REPLACE "count % 2 == 1" WITH "count % 2 == 0")
add_mutant(test_reduce_contract sums_in_16_bits IN common/warpbook/detail/core/accumulator.cuh
           ARGS --filter sum_in_f16 CAUGHT_BY "sum: 1 of 1" REPLACE "adds || multiplies" WITH "multiplies")
