# A fault in one step must fail the ladder, and the message must name that step.
function(add_ladder_mutant ladder fault file flags old new)
  string(REGEX REPLACE "^[0-9]_(.*)\\.cuh$" "\\1" step ${file})
  separate_arguments(flags UNIX_COMMAND "${flags}")
  add_mutant(ladder_${ladder} ${fault} IN_STEP ${file} ARGS ${flags} CAUGHT_BY ": ${step}: "
             REPLACE "${old}" WITH "${new}")
endfunction()

add_ladder_mutant(reduce dropped_tail 5_wide_loads.cuh "--size 1001" "first < count % 4" "first + 1 < count % 4")
add_ladder_mutant(transpose dropped_edge 4_packs.cuh "--size 131"
                  "ceil_div(problem.in.rows, tile_size)" "ceil_div(problem.in.rows - 3, tile_size)")
add_ladder_mutant(softmax no_rescaling 2_online.cuh "--size 9001 --rows 3"
                  "summary.sum *= __expf(old_maximum - summary.maximum);" "")
add_ladder_mutant(softmax dropped_tail 3_registers.cuh "--size 150001 --rows 2"
                  "column < logits.columns; column += stride) {\n    add(" "column + 4 < logits.columns; column += stride) {\n    add(")
add_ladder_mutant(scan dropped_warp 4_packs.cuh "--size 20011" "earlier < warp;" "earlier + 1 < warp;")
add_ladder_mutant(sort unstable_pass 2_by_digits.cuh "--size 20011"
                  "same_digit & ((1U << lane) - 1)" "same_digit >> lane >> 1")
add_ladder_mutant(top_k ties_left_out 4_threshold.cuh "--size 200003 --k 7 --pattern ties"
                  "i < k; i += block_threads) top[i]" "i < written + 1; i += block_threads) top[i]")
add_ladder_mutant(matmul dropped_tail 5_async_copies.cuh "--size 75"
                  "k < a.columns; k += tile_depth" "k + tile_depth <= a.columns; k += tile_depth")
add_ladder_mutant(matmul writes_padding 4_register_tiles.cuh "--size 75" "(problem.a, problem.b, problem.c)"
                  "(problem.a, {problem.b.data, 75, 76, 76}, {problem.c.data, 75, 76, 76})")
add_ladder_mutant(tensor_cores half_of_k 2_with_wmma.cuh "--size 75" "k < tile_depth / 16" "k < tile_depth / 32")
add_ladder_mutant(streams dropped_tail 3_chunks.cuh "--size 1001" "compute(chunk, count," "compute(chunk, count - 1,")
