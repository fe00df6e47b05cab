add_mutant(scan_device wrong_start ARGS --exclusive CAUGHT_BY "sums: 1000003 of 1000003"
           REPLACE "/*initial=*/0" WITH "1")
add_mutant(test_scan_sizes swapped_steps IN common/warpbook/detail/core/look_back.cuh
           ARGS --filter non_commutative/around/one_wave CAUGHT_BY "results of 589823 values"
           REPLACE "__popc(steps >> step) - 1" WITH "__popc(steps) - __popc(steps >> step)")
# The results stay right: only the operator can tell.
add_mutant(test_scan_sizes padding_seen IN common/warpbook/detail/scan/thread.cuh
           ARGS --filter operands/default/1001 CAUGHT_BY "wrong calls for the "
           REPLACE "exists = first + i < count_" WITH "exists = true")
# Right to within rounding, but grouped by which block drew the tile.
add_mutant(test_scan_contract order_by_timing IN common/warpbook/detail/scan/tile_prefixes.cuh
           ARGS --filter same_bits/1000_runs/20000003 CAUGHT_BY "sums that differ, by run: "
           REPLACE "thread.sum(prefixes);"
           WITH "if (blockIdx.x % 2 != 0) prefixes.near[0] = prefixes.near[0] + 1048576 - 1048576; thread.sum(prefixes);")
# The usual scan: right to within rounding, but the prefixes are added to each other first.
add_mutant(test_scan_monotone prefixes_combined IN common/warpbook/detail/scan/float_sums.cuh
           ARGS --filter array/f32/1000003 CAUGHT_BY "wrong steps"
           REPLACE "return of_groups + (in_group + value);" WITH "return (of_groups + in_group) + value;")
add_mutant(scan_thrust sums_in_bytes CAUGHT_BY "starts: "
           REPLACE "starts.begin(), std::uint64_t{0}" WITH "starts.begin(), std::uint8_t{0}")
add_mutant(scan_thrust_cpu sums_in_bytes CAUGHT_BY "ends: " REPLACE "plus<std::uint64_t>" WITH "plus<std::uint8_t>")
add_mutant(scan_recurrence steps_swapped CAUGHT_BY "h: " REPLACE "then.a * first.b + then.b" WITH "first.a * then.b + first.b")
