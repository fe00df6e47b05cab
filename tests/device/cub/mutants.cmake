plant(cub_adjacent_difference wrong_side SubtractRight/f32/small "differences: "
      "CALL(Cub::SubtractRight)" "CALL(Cub::SubtractLeft)")
plant(cub_copy past_the_end Memcpy::Batched/u8/few_short "copies: "
      "sizes[s] = length" "sizes[s] = length + 1")
plant(cub_find wrong_bound LowerBound/f16/small "positions: "
      "DeviceFind::LowerBound)" "DeviceFind::UpperBound)")
# Only the guard after the array can tell.
plant(cub_for past_the_end Bulk/small "the bytes beside array 1"
      "trial.count, CountVisit" "trial.count + 1, CountVisit")
plant(cub_histogram padding_counted region/small "counts: "
      "stride * sizeof(float)" "trial.count * sizeof(float)")
# Only a count at which a tile ends can tell.
plant(cub_merge whole_tiles_cut MergeKeys/bf16/tile_edges "sorted keys: "
      "second_count, merged, Less{}" "second_count - (second_count > 0 && trial.count % 128 == 0), merged, Less{}")
plant(cub_merge_sort flipped_direction SortKeys/f16/small "sorted keys: "
      "call, sorted, trial.count, Less{}" "call, sorted, trial.count, Greater{}")
plant(cub_partition dropped_tail If/i8/graph " values wrong"
      "parts, count, trial.count, is_chosen" "parts, count, trial.count - 1, is_chosen")
plant(cub_radix_sort flipped_direction SortKeys/struct/small "sorted keys: "
      "CALL(Cub::SortKeys)" "CALL(Cub::SortKeysDescending)")
plant(cub_reduce dropped_tail Min/f16/tile_edges "the extreme: "
      "best, trial.count)" "best, trial.count - 1)")
plant(cub_run_length_encode dropped_tail Encode/i8/many_tiles " values wrong"
      "keys, lengths, count, trial.count" "keys, lengths, count, trial.count - 1")
plant(cub_scan initial_value_lost InclusiveScanInit/struct/small "prefixes: "
      "inclusive<Affine>(op, start), op, start" "inclusive<Affine>(op, start), op, Affine{1, 0}")
plant(cub_segmented_radix_sort flipped_direction SortKeys/f16/few_short "sorted keys: "
      "(CALL(Cub::SortKeys)" "(CALL(Cub::SortKeysDescending)")
plant(cub_segmented_reduce wrong_extreme ArgMin/f32/few_short "with their indices: "
      "CALL(Cub::ArgMin)" "CALL(Cub::ArgMax)")
plant(cub_segmented_scan wrong_kind ExclusiveSegmentedSum/f64/iterators/few_short "prefixes: "
      "Cub::ExclusiveSegmentedSum" "Cub::InclusiveSegmentedSum")
plant(cub_segmented_sort flipped_direction SortKeysDescending/f64/few_short "sorted keys: "
      "<double>(CALL(Cub::SortKeysDescending)" "<double>(CALL(Cub::SortKeys)")
plant(cub_select wrong_flags Flagged/bf16/small " values wrong"
      "flags_of(marks, is_chosen)" "flags_of(values, is_chosen)")
plant(cub_top_k flipped_direction TopK::MinKeys/f64/small "the best keys, once sorted: "
      "TOP_K(MinKeys)" "TOP_K(MaxKeys)")
plant(cub_transform copied_argument StableArgumentAddresses/f32/small "indices: "
      "operator()(const float& item)" "operator()(const float item)")
plant(cub_past_32_bits narrowed_count Reduce::Sum/past_2^32 "the sum: "
      "total.data(), job.count" "total.data(), Index{static_cast<unsigned>(job.count)}")
plant(cub_sorts_past_32_bits narrowed_count RadixSort::SortKeys/past_2^32 "sorted keys: "
      "job.count, 0, 8" "Index{static_cast<unsigned>(job.count)}, 0, 8")
plant(cub_past_4_gib offset_in_32_bits Scan::InclusiveSum/in_place "prefixes: "
      "InclusiveSum), values, values, count" "InclusiveSum), values, values, count * 8U / 8")
