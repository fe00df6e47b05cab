add_mutant(histogram_cub bins_for_levels CAUGHT_BY "even bins: " REPLACE "bins + 1, low, high" WITH "bins, low, high")
add_mutant(histogram_device dropped_value CAUGHT_BY "counts: "
           REPLACE "values.data(), values.size()" WITH "values.data(), values.size() - 1")
function(add_histogram_mutant fault header filter)
  add_mutant(test_histogram_limits ${fault} IN common/warpbook/detail/histogram/${header}
             ARGS --filter ${filter} CAUGHT_BY "counts of " ${ARGN})
endfunction()
add_histogram_mutant(unchecked_quotient launch.cuh known_counts REPLACE "slot_of.is_exact ?" WITH "!slot_of.is_exact ?")
add_histogram_mutant(closed_on_the_right even_floats.cuh known_counts REPLACE "x < edge ?" WITH "x <= edge ?")
add_histogram_mutant(shared_cache_entry cached_counts.cuh bins/1048576
                     REPLACE "slots[entry] != slot" WITH "slots[entry] == unclaimed")
add_mutant(cluster_histogram own_block CAUGHT_BY "counts: " REPLACE "values[i] / bins_per_block" WITH "cluster.block_rank()")
add_histogram_mutant(last_edge_above edges.cuh last_edge REPLACE "includes_last_ && x == last_" WITH "false")
add_mutant(test_histogram_in_float doubt_ignored IN common/warpbook/detail/histogram/even_floats.cuh
           ARGS --filter all_floats CAUGHT_BY "floats misplaced" REPLACE "is_certain && bin < bins" WITH "(is_certain || x == x) && bin < bins")
