set(internals common/warpbook/detail/axis)
add_mutant(test_axis_shapes swapped_chunks IN ${internals}/chunk_tree.cuh
           ARGS --filter non_commutative/boundaries CAUGHT_BY "totals of "
           REPLACE "op(total, siblings[i])" WITH "op(siblings[i], total)")
add_mutant(test_axis_shapes swapped_layers IN common/warpbook/detail/scan/axis_look_back.cuh
           ARGS --filter non_commutative/deep CAUGHT_BY "inclusive results of "
           REPLACE "op(read(level, op), total)" WITH "op(total, read(level, op))")
add_mutant(test_axis_shapes gaps_as_values IN ${internals}/tiling.h
           ARGS --filter every_short_row CAUGHT_BY "totals of "
           REPLACE "stride(rows.stride())" WITH "stride(rows.length())")
# Right to within rounding, but a large batch has other chunks than a single row.
add_mutant(test_axis_contract order_by_batch IN ${internals}/tiling.h
           ARGS --filter same_bits/100x1 CAUGHT_BY "running sums of "
           REPLACE "if (!is_one_chunk) chunks" WITH "if (!is_one_chunk && shape.count == 1) matrices /= 2; if (!is_one_chunk) chunks")
add_mutant(test_axis_sorts gaps_read IN common/warpbook/detail/top_k/build.cuh
           ARGS --filter top_k/9x128256 CAUGHT_BY "reads outside the rows"
           REPLACE "number > 1 ||" WITH "number > 0 ||")
