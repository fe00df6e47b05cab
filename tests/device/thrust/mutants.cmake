plant(thrust_sort ties_reordered merge/struct/small "sorted keys: "
      "in, in + keys.split, in + keys.split, in + trial.count, merged)"
      "in + keys.split, in + trial.count, in, in + keys.split, merged)")
plant(thrust_search dropped_tail lower_bound/f64/small "answers: "
      "wanted + trial.count" "wanted + trial.count - 1")
plant(thrust_fold wrong_start exclusive_scan_by_key/i8+f32/small "prefixes: " "out, 7.0F)" "out)")
plant(thrust_move wrong_way gather_and_scatter/struct/small "gathered items: "
      "gather(where, map, map + trial.count, in," "scatter(where, in, in + trial.count, map,")
add_mutant(test_thrust_fold wrong_stream ARGS --filter reduce/i8_to_i64/behind_producer
           CAUGHT_BY "the sum: " REPLACE "thrust::reduce(policy(trial),"
           WITH "thrust::reduce((policy(trial), thrust::device),")
foreach(twin IN ITEMS "" _cpu)
  add_mutant(iterators_thrust${twin} narrow_product CAUGHT_BY "total: "
             REPLACE "std::int64_t{quantity} * price" WITH "1U * quantity * price")
  add_mutant(search_thrust${twin} place_taken_for_match CAUGHT_BY "rows: " REPLACE " && ids[place] == wanted" WITH "")
endforeach()
add_mutant(streams_thrust hidden_wait CAUGHT_BY "when stream is capturing" REPLACE "par_nosync(pool)" WITH "par(pool)")
plant(thrust_zip columns_left_behind stable_sort_by_key/comparator "the second column: "
      "out.values(), Compare{}" "in.values(), Compare{}")
plant(thrust_comparators one_too_many min_element/small "whether a key was not the input's: "
      "ADD(min_element, x.begin, x.end," "ADD(min_element, x.begin, x.end + 1,")
