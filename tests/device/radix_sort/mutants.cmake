add_mutant(radix_sort_device flipped_direction ARGS --descending CAUGHT_BY "order: "
           REPLACE "order.data(), by, workspace" WITH "order.data(), {}, workspace")
function(add_stage_mutant fault header filter)
  add_mutant(test_radix_sort_stages ${fault} IN common/warpbook/${header} ARGS --filter ${filter} ${ARGN})
endfunction()
add_stage_mutant(later_tile_wins detail/sort/merge.cuh f32+4/around/two_small_tiles
                 CAUGHT_BY "sorted keys of " REPLACE "chunk < work.chunk ?" WITH "chunk > work.chunk ?")
add_stage_mutant(dropped_tail detail/sort/pass_store.cuh u64/around/two_large_tiles CAUGHT_BY "sorted keys of "
                 REPLACE "first < bin.size;" WITH "first < bin.size && bin.source < TileSize - 99;")
add_stage_mutant(bucket_cut_short detail/sort/buckets.cuh u64/buckets/every_stage
                 CAUGHT_BY "sorted keys of " REPLACE "step > 0" WITH "step > 1")
add_stage_mutant(digit_wrongly_dropped detail/sort/variation.cuh u64/lone_key CAUGHT_BY "sorted keys of "
                 REPLACE "difference ^ difference >> digit_bits" WITH "difference >> digit_bits")
add_stage_mutant(zeros_differ detail/core/float_order.cuh f32+4/around/small_tile CAUGHT_BY "sorted keys of "
                 REPLACE [["f"(__uint_as_float(zero))]] WITH [["f"(-0.0F)]])
add_stage_mutant(nans_by_their_bits detail/core/float_order.cuh f32+4/around/small_tile CAUGHT_BY "sorted keys of "
                 REPLACE "return __float_as_uint(sum);" WITH "return isnan(sum) ? bits : __float_as_uint(sum);")
add_mutant(sort_structs wrong_field CAUGHT_BY "by shop and price: "
           REPLACE "{order.shop, order.price}" WITH "{order.quantity, order.price}")
function(add_msd_mutant fault header filter)
  add_mutant(test_radix_sort_msd ${fault} IN common/warpbook/detail/sort/msd/${header} ARGS --filter ${filter} ${ARGN})
endfunction()
add_msd_mutant(repeats_share_a_slot small_buckets.cuh buckets/small CAUGHT_BY "sorted keys of "
               REPLACE ">> shift << 16U" WITH "* 0")
add_msd_mutant(suffix_found_early large_buckets.cuh buckets/smallest_large CAUGHT_BY "sorted keys of "
               REPLACE "<= position) index" WITH "< position) index")
add_msd_mutant(zeros_reordered order.cuh float_ties CAUGHT_BY "both zeros keys" REPLACE "has_both_zeros ||" WITH "(has_both_zeros && false) ||")
add_msd_mutant(negative_nans_first order.cuh float_ties CAUGHT_BY "one NaN keys"
               REPLACE "? 0 - nans_of_each_sign :" WITH "? 0 :")
