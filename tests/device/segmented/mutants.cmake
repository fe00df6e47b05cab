set(internals common/warpbook/detail/segmented_reduce)
add_mutant(test_segmented_reduce swapped_warps IN ${internals}/tile_scan.cuh
           ARGS --filter non_commutative/up_to_100/small CAUGHT_BY "results: "
           REPLACE "op(tile[reached - 1], total)" WITH "op(total, tile[reached - 1])")
add_mutant(test_segmented_reduce swapped_tiles IN ${internals}/join.cuh
           ARGS --filter millions/tiny_tiles CAUGHT_BY "results: "
           REPLACE "op(total, partials[i])" WITH "op(partials[i], total)")
# The results stay right, and the reads stay in the array.
add_mutant(test_segmented_offsets read_before_the_first IN ${internals}/ragged_partition.cuh
           ARGS --filter margins/accesses CAUGHT_BY "stray reads: 1 of 1"
           REPLACE "+ item), range.begin)" WITH "+ item), std::uint64_t{0})")
add_mutant(test_segmented_offsets guess_trusted IN common/warpbook/detail/core/offset_search.cuh
           ARGS --filter skewed/tiny_tiles/long_first CAUGHT_BY "results: "
           REPLACE "low > 0 || window_ == 1" WITH "window_ > 0")
add_mutant(test_segmented_reduce neighbour_unmarked IN common/warpbook/detail/core/head_bits.cuh
           ARGS --filter non_commutative/up_to_5/small CAUGHT_BY "results: "
           REPLACE "bits |= 1U" WITH "bits = 1U")
add_mutant(test_segmented_reduce last_value_repeated IN ${internals}/by_segment.cuh
           ARGS --filter boundaries/by_segment/one_segment CAUGHT_BY "results: "
           REPLACE "own_lane() < length - done" WITH "own_lane() <= length - done")

# A tile may look back less far than it should, but never further.
set(internals common/warpbook/detail/scan)
add_mutant(test_segmented_scan carry_lost IN ${internals}/ragged_segments.cuh
           ARGS --filter tiny_tiles/one_of_all/small CAUGHT_BY "clusive results: "
           REPLACE "start - items.begin" WITH "first")
add_mutant(test_segmented_scan carried_past_a_head IN common/warpbook/detail/core/look_back.cuh
           ARGS --filter millions/tiny_tiles_thousands CAUGHT_BY "clusive results: "
           REPLACE "!has_head && width(level) > 0" WITH "width(level) > 0")
add_mutant(test_segmented_scan heads_lost_among_empties IN ${internals}/ragged_segments.cuh
           ARGS --filter tiny_tiles/empties_between/small CAUGHT_BY "clusive results: "
           REPLACE "== origin + position" WITH "> origin + position")
add_mutant(test_segmented_scan chunk_starts_anew IN ${internals}/by_segment.cuh
           ARGS --filter non_commutative/one_of_all/small CAUGHT_BY "clusive results: "
           REPLACE "group.warps() * chunk_size < left" WITH "false")
add_mutant(test_segmented_scan sum_starts_anew IN ${internals}/by_segment.cuh
           ARGS --filter boundaries/by_segment/one_segment CAUGHT_BY "clusive results: "
           REPLACE "{before + total, true}" WITH "{total, true}")
add_mutant(segmented_reduce_device dropped_segment CAUGHT_BY "sum: 1 of "
           REPLACE "offsets.data(), results.size()," WITH "offsets.data(), results.size() - 1,")
add_mutant(segmented_spmv wrong_column CAUGHT_BY "y: " REPLACE "x[columns[i]]" WITH "x[0]")
