add_mutant(radix_sort_device flipped_direction ARGS --descending CAUGHT_BY "order: "
           REPLACE "settings.descending ? warpbook::SortOrder::descending"
           WITH "settings.descending ? warpbook::SortOrder::ascending")
function(add_stage_mutant fault header filter)
  add_mutant(test_radix_sort_stages ${fault} IN common/warpbook/device/detail/radix_sort/${header}
             ARGS --filter ${filter} ${ARGN})
endfunction()
add_stage_mutant(later_tile_wins merge.cuh f32+4/around/two_small_tiles CAUGHT_BY "sorted keys of "
                 REPLACE "first + i < own_tile ?" WITH "first + i > own_tile ?")
add_stage_mutant(dropped_tail store.cuh u64/around/two_large_tiles CAUGHT_BY "sorted keys of "
                 REPLACE "first < run.size;" WITH "first < run.size && run.source < TileSize - 99;")
add_stage_mutant(long_tie_accepted ties.cuh shortcut/tie_last CAUGHT_BY "of 24001 257 tied keys"
                 REPLACE "has_failed.store(1," WITH "has_failed.store(0,")
add_mutant(test_radix_sort_stages zeros_differ IN common/warpbook/detail/key_order.cuh
           ARGS --filter f32+4/around/small_tile CAUGHT_BY "sorted keys of "
           REPLACE "key > sign ?" WITH "key >= sign ?")
