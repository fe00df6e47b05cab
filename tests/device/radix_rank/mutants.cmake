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

add_mutant(test_radix_rank_partial_tiles unstable IN common/warpbook/detail/radix_rank/rank.cuh
           ARGS --filter 256x1x1/keys=16/bits=8 CAUGHT_BY "ranks: "
           REPLACE "use(item, next_rank - 1)"
           WITH "use(item, next_rank - __popc(sharing & up_to_mine) + __popc(sharing & ~up_to_mine))")
add_mutant(test_radix_rank_partial_tiles direction_ignored IN common/warpbook/block/radix_rank.cuh
           ARGS --filter 256x1x1/keys=16/bits=8 CAUGHT_BY "ranks: "
           REPLACE "? digits - 1 : 0" WITH "? 0 : 0")
add_mutant(sort_columns wrong_direction CAUGHT_BY "order: " REPLACE "SortOrder::descending" WITH "SortOrder::ascending")
