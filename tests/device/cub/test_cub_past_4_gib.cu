// CUB on arrays of more than 4 GiB whose count still fits in an int, so that an index is right in
// 32 bits and an offset in bytes is not. Each function that can work in place does so here.

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>

#include "device/cub/formulas.cuh"

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif

using namespace cub_test;
using test_util::DeviceBuffer;

constexpr int row = 4096;
constexpr int rows = 134'000;
constexpr int count = rows * row;  // Still past 4 GiB of Index if one item in 64 is dropped.

__global__ void write_formula(Index* values, Scaled formula) {
  const Index stride = Index{gridDim.x} * blockDim.x;
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    values[i] = formula(i);
  }
}

struct WideJob {
  Guarded<Index> values{count, 0};
  Guarded<Index> results{count, 0};
  DeviceBuffer<int> found{1};

  // Item i becomes i * times / over.
  [[nodiscard]] Index* fill(Index times, Index over = 1) const {
    write_formula<<<4096, 256>>>(values.data(), {times, over});
    finish_kernels();
    return values.data();
  }
  [[nodiscard]] Index* out() const { return results.data(); }
  void expect_found(int expected) const {
    expect_number("the count", found.to_host()[0], expected);
  }
};

// Gives first + index * step.
struct Line {
  Index first;
  Index step;
  HOST_DEVICE Index operator()(Index index) const { return first + index * step; }
};

struct RowStart {
  HOST_DEVICE int operator()(int index) const { return index * row; }
};

auto row_starts() {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), RowStart{});
}

struct IsKept {
  HOST_DEVICE bool operator()(Index value) const { return value % 64 != 63; }
};

constexpr int kept = count / 64 * 63;

void adjacent_difference(const WideJob& job) {
  Index* const values = job.fill(1);
  run(CALL(cub::DeviceAdjacentDifference::SubtractRight), values, count, Plus{});
  expect_formula("sums of neighbours", values, count - 1, Line{1, 2});
}

void for_each(const WideJob& job) {
  Index* const values = job.fill(1);
  run(CALL(cub::DeviceFor::ForEachN), values, count, [] __device__(Index & value) { value += 5; });
  expect_formula("changed items", values, count, Line{5, 1});
}

void histogram(const WideJob& job) {
  const DeviceBuffer<int> counts(1000);
  run(CALL(cub::DeviceHistogram::HistogramEven), job.fill(1), counts.data(), 1001, Index{0},
      Index{count}, count);
  test_util::expect_equal("counts", counts.to_host(), std::vector<int>(1000, count / 1000));
}

// The first array alone is past 4 GiB.
void merge(const WideJob& job) {
  Index* const values = job.fill(-1);
  run(CALL(cub::DeviceMerge::MergeKeys), values, count - 64, values + (count - 64), 64, job.out(),
      Greater{});
  expect_formula("merged keys", job.out(), count, Line{0, -1});
}

void merge_sort(const WideJob& job) {
  Index* const values = job.fill(-1);
  run(CALL(cub::DeviceMergeSort::SortKeys), values, count, Less{});
  expect_formula("sorted keys", values, count, Line{1 - count, 1});
}

void partition(const WideJob& job) {
  run(CALL(cub::DevicePartition::If), job.fill(1), job.out(), job.found.data(), count, IsKept{});
  job.expect_found(kept);
  expect_formula("both parts", job.out(), count, [] __device__(Index i) {
    return i < kept ? i + i / 63 : (count - 1 - i) * 64 + 63;
  });
}

void radix_sort(const WideJob& job) {
  run(CALL(cub::DeviceRadixSort::SortKeysDescending), job.fill(1), job.out(), count, 0, 32);
  expect_formula("sorted keys", job.out(), count, Line{count - 1, -1});
}

void sum(const WideJob& job) {
  run(CALL(cub::DeviceReduce::Sum), job.fill(1), job.out(), count);
  expect_formula("the sum", job.out(), 1, Line{Index{count} * (count - 1) / 2, 0});
}

void encode(const WideJob& job) {
  const DeviceBuffer<int> lengths(rows);
  run(CALL(cub::DeviceRunLengthEncode::Encode), job.fill(1, row), job.out(), lengths.data(),
      job.found.data(), count);
  job.expect_found(rows);
  expect_formula("keys", job.out(), rows, Line{0, 1});
  expect_formula("lengths", lengths.data(), rows, Line{row, 0});
}

void scan(const WideJob& job) {
  Index* const values = job.fill(1);
  run(CALL(cub::DeviceScan::InclusiveSum), values, values, count);
  expect_formula("prefixes", values, count, [] __device__(Index i) { return i * (i + 1) / 2; });
}

void segmented_sum(const WideJob& job) {
  run(CALL(cub::DeviceSegmentedReduce::Sum), job.fill(1, row), job.out(), rows, row_starts(),
      row_starts() + 1);
  expect_formula("sums", job.out(), rows, Line{0, row});
}

void segmented_sort(const WideJob& job) {
  run(CALL(cub::DeviceSegmentedSort::SortKeysDescending), job.fill(1), job.out(), count, rows,
      row_starts(), row_starts() + 1);
  expect_formula("sorted keys", job.out(), count,
                 [] __device__(Index i) { return i - i % row + (row - 1 - i % row); });
}

void select_if(const WideJob& job) {
  Index* const values = job.fill(1);
  run(CALL(cub::DeviceSelect::If), values, job.found.data(), count, IsKept{});
  job.expect_found(kept);
  expect_formula("kept items", values, kept, [] __device__(Index i) { return i + i / 63; });
}

void unique(const WideJob& job) {
  run(CALL(cub::DeviceSelect::Unique), job.fill(63, 64), job.out(), job.found.data(), count);
  job.expect_found(kept);
  expect_formula("distinct items", job.out(), kept, Line{0, 1});
}

void transform([[maybe_unused]] const WideJob& job) {
#if CUB_VERSION >= 200800
  if (CUB_VERSION >= 300100 && CUB_VERSION < 300304) avoid_known_defect(63);
  Index* const values = job.fill(1);
  run(CALL(cub::DeviceTransform::Transform), values, values, count, Line{7, 3});
  expect_formula("results", values, count, Line{7, 3});
#else
  cannot_run("needs CCCL 2.8");
#endif
}

int main(int argc, char** argv) {
  Suite suite("Checks CUB on 8-byte items past 4 GiB, with 32-bit counts, against formulas.");
  const auto add = [&](const char* name, void (*check)(const WideJob&)) {
    suite.add(name, count, [=] {
      require_free_memory(test_util::bytes_of<Index>(count) / 4 * 13);
      const WideJob job;
      check(job);
      job.values.expect_guards_unchanged("the values");
      job.results.expect_guards_unchanged("the results");
    });
  };
  add("AdjacentDifference::SubtractRight/in_place", adjacent_difference);
  add("For::ForEachN/in_place", for_each);
  add("Histogram::HistogramEven", histogram);
  add("Merge::MergeKeys", merge);
  add("MergeSort::SortKeys/in_place", merge_sort);
  add("Partition::If", partition);
  add("RadixSort::SortKeysDescending", radix_sort);
  add("Reduce::Sum", sum);
  add("RunLengthEncode::Encode", encode);
  add("Scan::InclusiveSum/in_place", scan);
  add("SegmentedReduce::Sum", segmented_sum);
  add("SegmentedSort::SortKeysDescending", segmented_sort);
  add("Select::If/in_place", select_if);
  add("Select::Unique", unique);
  add("Transform::Transform/in_place", transform);
  return suite.run(argc, argv);
}
