add_mutant(segmented_sort_device flipped_direction ARGS --descending CAUGHT_BY "order: "
           REPLACE "descending ? warpbook::SortOrder::descending" WITH "descending ? warpbook::SortOrder::ascending")
function(add_segment_mutant fault header filter)
  add_mutant(test_segmented_sort_stages ${fault} IN common/warpbook/${header} ARGS --filter ${filter} ${ARGN})
endfunction()
add_segment_mutant(index_from_the_stretch device/detail/segmented_sort/split.cuh f32+8/every_short_length
                   CAUGHT_BY "sorted values of " REPLACE "storage.begins[row * warp_threads + lane]" WITH "0")
add_segment_mutant(ties_reversed detail/sorting/stretch.cuh f32+8/every_short_length CAUGHT_BY "sorted "
                   REPLACE "sharing & first_lanes(own_lane() + 1)" WITH "sharing >> own_lane()")
add_segment_mutant(stale_digits detail/sorting/teams.cuh f32+8/usual/around/576 CAUGHT_BY "sorted keys of "
                   REPLACE "place >= tagged_place + 2" WITH "place > tagged_place + 2")
add_segment_mutant(index_from_the_array detail/sorting/pass.cuh f32+8/long_segments/two_blocks
                   CAUGHT_BY "sorted values of " REPLACE "segments.segment(tile.span.segment).begin" WITH "0")
