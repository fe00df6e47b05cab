add_mutant(segmented_sort_device flipped_direction ARGS --descending CAUGHT_BY "order: "
           REPLACE "descending ? warpbook::SortOrder::descending" WITH "descending ? warpbook::SortOrder::ascending")
function(add_segment_mutant fault header filter)
  add_mutant(test_segmented_sort_stages ${fault} IN common/warpbook/${header} ARGS --filter ${filter} ${ARGN})
endfunction()
add_segment_mutant(index_from_the_warp_tile detail/sort/split.cuh f32+8/every_short_length
                   CAUGHT_BY "sorted values of " REPLACE "storage.begins[item * warp_threads + lane]" WITH "0")
add_segment_mutant(ties_reversed detail/sort/short_segments.cuh f32+8/every_short_length CAUGHT_BY "sorted "
                   REPLACE "sharing & first_lanes(own_lane() + 1)" WITH "sharing >> own_lane()")
add_segment_mutant(stale_digits detail/sort/tile_sort.cuh f32+8/usual/around/576 CAUGHT_BY "sorted keys of "
                   REPLACE "digit_index >= tagged_index + 2" WITH "digit_index > tagged_index + 2")
add_segment_mutant(index_from_the_array detail/sort/pass_block.cuh f32+8/long_segments/two_blocks
                   CAUGHT_BY "sorted values of " REPLACE "segments_.segment(tile.segment).begin" WITH "0")
add_segment_mutant(greatest_misplaced detail/sort/short_segments.cuh f32+8/every_short_length CAUGHT_BY "sorted "
                   REPLACE "max(length - sorted.count_up_to(own[item]), 0)" WITH "max(length - sorted.count_up_to(own[item]), 1)")
