// The reproducers of device-wide algorithms. They share one program, which saves parsing CUB for
// each.

#include "device/known_defects/empty_and_indexed.cuh"
#include "device/known_defects/histograms.cuh"
#include "device/known_defects/runs_and_segments.cuh"
#include "device/known_defects/streams.cuh"
#include "device/known_defects/thrust.cuh"
#include "device/known_defects/transform.cuh"

#define ADD(name) all.add_case(#name, {support::Setup::flat(0)}, known_defects::name)

int main(int argc, char** argv) {
  support::Trials all(
      "Reproduces known defects of CUB and Thrust; docs/known-defects.md describes them.");
  ADD(histogram_signed_bytes);
  ADD(histogram_many_bins);
  ADD(segmented_sort_capture);
  ADD(encode_last_key);
  ADD(arg_min_of_nothing);
  ADD(extents_repeated);
  ADD(reduce_by_last_key);
  ADD(partition_third_part);
  ADD(find_in_nothing);
  ADD(extents_empty);
  ADD(segmented_sort_nan);
  ADD(histogram_narrow_levels);
  ADD(histogram_narrow_bin);
  ADD(histogram_last_float);
  ADD(histogram_integer_levels);
  ADD(reversed_segment);
  ADD(equal_narrows);
  ADD(count_if_adds);
  ADD(uniform_negative);
  ADD(segmented_arg_min_infinity);
  ADD(top_k_of_nothing);
  ADD(reduce_by_key_varies);
  ADD(partition_of_nothing);
  ADD(reduce_by_nan_key);
  ADD(sum_ignores_stream);
  ADD(host_swaps_zipped);
  ADD(host_sorts_negative_last);
  ADD(set_compares_strangers);
  ADD(histogram_bfloat16);
  ADD(transform_past_4_gib);
  return all.run(argc, argv);
}
