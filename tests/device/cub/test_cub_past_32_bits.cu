// CUB's passes over one array, with more items than an int or an unsigned can count.

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_copy.cuh>
#include <cub/device/device_for.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "device/cub/formulas.cuh"

#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#endif
#if CUB_VERSION >= 300300
#include <cub/device/device_find.cuh>
#endif

using namespace cub_test;
using test_util::DeviceBuffer;

struct Cycling {
  HOST_DEVICE Index operator()(Index i) const { return i % cycle; }
};

struct IsAbove {
  int limit;
  HOST_DEVICE bool operator()(Byte value) const { return value > limit; }
};

// Returns the index of the one byte that it sets to 255.
Index plant_peak(const Job& job) {
  WARPBOOK_CHECK(cudaMemset(job.values.data() + job.count - 3, 255, 1));
  finish_kernels();
  return job.count - 3;
}

void adjacent_difference(const Job& job) {
  run(CALL(cub::DeviceAdjacentDifference::SubtractLeftCopy), job.in(), job.out(), job.count,
      Plus{});
  expect_formula("sums of neighbours", job.out(), job.count,
                 [] __device__(Index i) { return i == 0 ? 0 : i % cycle + (i - 1) % cycle; });
}

void bulk(const Job& job) {
  run(CALL(cub::DeviceFor::Bulk), job.count,
      [out = job.out()] __device__(Index i) { out[i] = i % cycle; });
  expect_formula("written bytes", job.out(), job.count, Cycling{});
}

void histogram(const Job& job) {
  const DeviceBuffer<unsigned> counts(cycle);
  run(CALL(cub::DeviceHistogram::HistogramEven), job.in(), counts.data(), 252, 0, 251, job.count);
  test_util::expect_equal("counts", counts.to_host(),
                          std::vector<unsigned>(cycle, job.count / cycle));
}

template <class Cub>
void batched(const Job& job) {
  Trial trial(Setup{}, 0);
  run(trial, CALL(Cub::Batched), trial.input<Byte*>({job.values.data()}),
      trial.input<Byte*>({job.out()}), trial.input<Index>({job.count}), 1);
  expect_formula("copied bytes", job.out(), job.count, Cycling{});
}

// Each key names one cycle of the values.
void sum_by_key(const Job& job) {
  const Index runs = job.count / cycle;
  const DeviceBuffer<Index> keys(runs);
  const DeviceBuffer<Index> count(1);
  run(CALL(cub::DeviceReduce::ReduceByKey), scaled(1, cycle), keys.data(), job.in(), job.out(),
      count.data(), Plus{}, job.count);
  expect_number("the count", count.to_host()[0], runs);
  expect_formula("keys", keys.data(), runs, Scaled{1, 1});
  expect_formula("sums", job.out(), runs, [] __device__(Index) { return periodic_sum(cycle); });
}

void sum(const Job& job) {
  const DeviceBuffer<std::uint64_t> total(1);
  run(CALL(cub::DeviceReduce::Sum), job.in(), total.data(), job.count);
  expect_number("the sum", total.to_host()[0], periodic_sum(job.count));
}

void scan(const Job& job) {
  run(CALL(cub::DeviceScan::InclusiveSum), job.in(), job.out(), job.count);
  expect_formula("prefixes", job.out(), job.count,
                 [] __device__(Index i) { return periodic_sum(i + 1); });
}

#if CUB_VERSION >= 200800
void arg_max(const Job& job) {
  const Index peak = plant_peak(job);
  const DeviceBuffer<Index> index(1);
  run(CALL(cub::DeviceReduce::ArgMax), job.in(), job.out(), index.data(), job.count);
  expect_number("the index", index.to_host()[0], peak);
}

void scan_by_key(const Job& job) {
  run(CALL(cub::DeviceScan::InclusiveSumByKey), scaled(1, cycle), job.in(), job.out(), job.count,
      Equal{});
  expect_formula("prefixes", job.out(), job.count,
                 [] __device__(Index i) { return periodic_sum(i % cycle + 1); });
}

template <bool KeepsTheRest>
void drop_zeros(const Job& job) {
  const DeviceBuffer<Index> count(1);
  if constexpr (KeepsTheRest) {
    run(CALL(cub::DevicePartition::If), job.in(), job.out(), count.data(), job.count, IsAbove{0});
  } else {
    run(CALL(cub::DeviceSelect::If), job.in(), job.out(), count.data(), job.count, IsAbove{0});
  }
  const Index kept = job.count / cycle * (cycle - 1);
  const Byte rest = KeepsTheRest ? 0 : support::poison<Byte>();
  expect_number("the count", count.to_host()[0], kept);
  expect_formula("kept bytes", job.out(), job.count,
                 [=] __device__(Index i) { return i < kept ? 1 + i % (cycle - 1) : rest; });
}

void transform(const Job& job) {
  run(CALL(cub::DeviceTransform::Transform), job.in(), job.out(), job.count, IsAbove{99});
  expect_formula("results", job.out(), job.count,
                 [] __device__(Index i) { return i % cycle > 99; });
}
#endif

#if CUB_VERSION >= 300100
void encode(const Job& job) {
  const Index runs = job.count / cycle;
  const DeviceBuffer<Index> keys(runs);
  const DeviceBuffer<Index> lengths(runs);
  const DeviceBuffer<Index> count(1);
  run(CALL(cub::DeviceRunLengthEncode::Encode), scaled(1, cycle), keys.data(), lengths.data(),
      count.data(), job.count);
  expect_number("the count", count.to_host()[0], runs);
  expect_formula("keys", keys.data(), runs, Scaled{1, 1});
  expect_formula("lengths", lengths.data(), runs, [] __device__(Index) { return cycle; });
}
#endif

#if CUB_VERSION >= 300300
void find_if(const Job& job) {
  const Index peak = plant_peak(job);
  const DeviceBuffer<Index> index(1);
  run(CALL(cub::DeviceFind::FindIf), job.in(), index.data(), IsAbove{254}, job.count);
  expect_number("the index", index.to_host()[0], peak);
}
#endif

int main(int argc, char** argv) {
  Suite suite("Checks CUB's passes over one array, past 2^31 and 2^32 items, against formulas.");
  add_counts(suite, "AdjacentDifference::SubtractLeftCopy", adjacent_difference);
  add_counts(suite, "Copy::Batched", batched<cub::DeviceCopy>);
  add_counts(suite, "Find::FindIf", SINCE_3_3(find_if));
  add_counts(suite, "For::Bulk", bulk);
  add_counts(suite, "Histogram::HistogramEven", histogram);
  add_counts(suite, "Memcpy::Batched", batched<cub::DeviceMemcpy>);
  add_counts(suite, "Partition::If", SINCE_2_8(drop_zeros<true>));
  add_counts(suite, "Reduce::Sum", sum);
  add_counts(suite, "Reduce::ArgMax", SINCE_2_8(arg_max));
  add_counts(suite, "Reduce::ReduceByKey", sum_by_key);
  add_counts(suite, "RunLengthEncode::Encode", SINCE_3_1(encode));
  add_counts(suite, "Scan::InclusiveSum", scan);
  add_counts(suite, "Scan::InclusiveSumByKey", SINCE_2_8(scan_by_key));
  add_counts(suite, "Select::If", SINCE_2_8(drop_zeros<false>));
  add_counts(suite, "Transform::Transform", SINCE_2_8(transform));
  return suite.run(argc, argv);
}
