// CUB's sorts and segmented algorithms, with more items than an int or an unsigned can count.

#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "device/cub/formulas.cuh"
#include "device/cub/top_k.cuh"

#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#endif

using namespace cub_test;
using test_util::DeviceBuffer;

// Each stretch of `length` results holds equally many of each value, in ascending order.
void expect_sorted_in(const Job& job, Index length) {
  expect_formula("sorted keys", job.out(), job.count,
                 [=] __device__(Index i) { return i % length / (length / cycle); });
}

void radix_sort(const Job& job) {
  run(CALL(cub::DeviceRadixSort::SortKeys), job.in(), job.out(), job.count, 0, 8);
  expect_sorted_in(job, job.count);
}

void merge_sort(const Job& job) {
  run(CALL(cub::DeviceMergeSort::SortKeysCopy), job.in(), job.out(), job.count, Less{});
  expect_sorted_in(job, job.count);
}

void segmented_sum(const Job& job) {
  const DeviceBuffer<Index> sums(job.segments());
  const auto offsets = scaled(segment_length);
  const Index raised = 255 - (cycle - 1);  // Or a wrapped offset might find the same sum.
  WARPBOOK_CHECK(cudaMemset(job.values.data() + job.count - 1, 255, 1));
  finish_kernels();
  run(CALL(cub::DeviceSegmentedReduce::Sum), job.in(), sums.data(), job.segments(), offsets,
      offsets + 1);
  std::vector<Index> expected(job.segments(), periodic_sum(segment_length));
  expected.back() += raised;
  test_util::expect_equal("sums", sums.to_host(), expected);
}

#if CUB_VERSION >= 300000
// The first array alone is past the mark: it has all of each value's items but one.
void merge(const Job& job) {
  const Index each = job.count / cycle;
  run(CALL(cub::DeviceMerge::MergeKeys), scaled(1, each - 1), job.count - cycle, scaled(1), cycle,
      job.out(), Less{});
  expect_sorted_in(job, job.count);
}

void segmented_sort(const Job& job) {
  const auto offsets = scaled(segment_length);
  run(CALL(cub::DeviceSegmentedSort::SortKeys), job.in(), job.out(), job.count, job.segments(),
      offsets, offsets + 1);
  expect_sorted_in(job, segment_length);
}
#endif

#if CUB_VERSION >= 300100
void segmented_radix_sort(const Job& job) {
  const auto offsets = scaled(segment_length);
  run(CALL(cub::DeviceSegmentedRadixSort::SortKeys), job.in(), job.out(), job.count, job.segments(),
      offsets, offsets + 1, 0, 8);
  expect_sorted_in(job, segment_length);
}
#endif

#if CUB_VERSION >= 300200
void top_k(const Job& job) {
  avoid_race_in_top_k();
  constexpr int k = 3;
  WARPBOOK_CHECK(cudaMemset(job.values.data() + job.count - k, 255, k));
  finish_kernels();
  run(CALL_WITH(in_any_order(stream), cub::DeviceTopK::MaxKeys), job.in(), job.out(), job.count, k);
  expect_formula("the best keys", job.out(), k, [] __device__(Index) { return 255; });
}
#endif

#if CUB_VERSION >= 300300
void segmented_scan(const Job& job) {
  const auto offsets = scaled(segment_length);
  run(CALL(cub::DeviceSegmentedScan::InclusiveSegmentedSum), job.in(), job.out(), offsets,
      offsets + 1, job.segments());
  expect_formula("prefixes", job.out(), job.count,
                 [] __device__(Index i) { return periodic_sum(i % segment_length + 1); });
}
#endif

int main(int argc, char** argv) {
  Suite suite("Checks CUB's sorts and segments, past 2^31 and 2^32 items, against formulas.");
  add_counts(suite, "Merge::MergeKeys", SINCE_3_0(merge));
  add_counts(suite, "MergeSort::SortKeysCopy", merge_sort);
  add_counts(suite, "RadixSort::SortKeys", radix_sort);
  add_counts(suite, "SegmentedRadixSort::SortKeys", SINCE_3_1(segmented_radix_sort));
  add_counts(suite, "SegmentedReduce::Sum", segmented_sum);
  add_counts(suite, "SegmentedScan::InclusiveSegmentedSum", SINCE_3_3(segmented_scan));
  add_counts(suite, "SegmentedSort::SortKeys", SINCE_3_0(segmented_sort));
  add_counts(suite, "TopK::MaxKeys", SINCE_3_2(top_k));
  return suite.run(argc, argv);
}
