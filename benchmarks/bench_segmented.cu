// Measures warpbook's segmented reduction and scan beside CUB's, and beside what a skilled user
// would try in their place: CUB's algorithms by key, on keys that are already made, and cuSPARSE.

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>
#include <functional>
#include <string>
#include <vector>
#if CUB_VERSION >= 300300
#include <cub/device/device_segmented_scan.cuh>
#endif

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "cusparse_spmv.cuh"
#include "device_arrays.cuh"
#include "segment_shapes.cuh"
#include "test_util.h"
#include "warpbook/device/segmented_reduce.cuh"
#include "warpbook/device/segmented_scan.cuh"

using test_util::DeviceBuffer;

// Small integers in segments, with room for our results and the peer's.
struct Job {
  bench::Race& race;
  int count;
  std::uint64_t seed;
  DeviceBuffer<int> offsets;
  int segments;
  DeviceBuffer<float> values;
  DeviceBuffer<float> ours;
  DeviceBuffer<float> peers;
  warpbook::Workspace workspace;

  Job(bench::Race& timer, const bench::SegmentShape& shape, int items, std::uint64_t run_seed)
      : race(timer),
        count(items),
        seed(run_seed),
        offsets(bench::make_offsets(shape, count, seed)),
        segments(static_cast<int>(offsets.size()) - 1),
        values(bench::make_array<float>(count, bench::SmallIntegers{seed})),
        workspace(race.stream()) {}

  [[nodiscard]] warpbook::RaggedSegments<int> ragged() const {
    return {offsets.data(), offsets.size() - 1, values.size()};
  }

  void make_results(int size) {
    ours = DeviceBuffer<float>(size);
    peers = DeviceBuffer<float>(size);
    peers.fill_bytes(0);  // Not our poison, or two calls that wrote nothing would agree.
  }

  // The first of our calls also grows the workspace.
  void verify(const bench::Race::Work& our_call, const bench::Race::Work& peer_call) const {
    our_call();
    peer_call();
    WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
    bench::expect_same("sums", ours, peers);
  }

  void verify_and_race(benchmark::State& state, double other_bytes,
                       const bench::Race::Work& our_call, const bench::Race::Work& peer_call) {
    verify(our_call, peer_call);
    values = bench::make_array<float>(count, bench::Normal{seed});
    race.run(state, other_bytes + static_cast<double>(values.bytes() + ours.bytes()), our_call,
             peer_call);
  }
};

void race_ragged_sums(benchmark::State& state, Job& job) {
  job.make_results(job.segments);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::segmented_reduce(job.values.data(), job.ragged(), job.ours.data(),
                                              warpbook::Sum{}, job.workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.values.data(), job.peers.data(),
                                           job.segments, job.offsets.data(), job.offsets.data() + 1,
                                           job.race.stream());
  });
  job.verify_and_race(state, static_cast<double>(job.offsets.bytes()), ours, std::ref(peer));

  const auto keys = bench::make_keys<int>(job.offsets, job.count);
  const DeviceBuffer<int> run_keys(job.segments);
  const DeviceBuffer<int> runs(1);
  bench::CubCall by_key([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.data(), run_keys.data(),
                                          job.values.data(), job.peers.data(), runs.data(),
                                          cuda::std::plus<>{}, job.count, job.race.stream());
  });
  state.counters["by_key_us"] = job.race.median_time(std::ref(by_key));
}

void race_row_sums(benchmark::State& state, [[maybe_unused]] Job& job) {
#if CUB_VERSION >= 300100
  const int length = job.count / job.segments;
  job.make_results(job.segments);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::segmented_reduce(job.values.data(),
                                              warpbook::EqualRows(job.segments, length),
                                              job.ours.data(), warpbook::Sum{}, job.workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, job.values.data(), job.peers.data(),
                                           job.segments, length, job.race.stream());
  });
  job.verify_and_race(state, 0, ours, std::ref(peer));
#else
  state.SkipWithError("left out: the peer needs CCCL 3.1");
#endif
}

void race_scans(benchmark::State& state, [[maybe_unused]] Job& job) {
#if CUB_VERSION >= 300300
  job.make_results(job.count);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::segmented_inclusive_scan(
        job.values.data(), job.ragged(), job.ours.data(), warpbook::Sum{}, job.workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
        scratch, bytes, job.values.data(), job.peers.data(), job.offsets.data(),
        job.offsets.data() + 1, job.segments, job.race.stream());
  });
  job.verify_and_race(state, static_cast<double>(job.offsets.bytes()), ours, std::ref(peer));

  const auto keys = bench::make_keys<int>(job.offsets, job.count);
  bench::CubCall by_key([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys.data(), job.values.data(),
                                              job.peers.data(), job.count, cuda::std::equal_to<>{},
                                              job.race.stream());
  });
  state.counters["by_key_us"] = job.race.median_time(std::ref(by_key));
#else
  state.SkipWithError("left out: the peer needs CCCL 3.3");
#endif
}

constexpr int matrix_columns = 1 << 22;

// Within a row, they rise in random steps from a random start.
struct ColumnOf {
  bench::SegmentOf row_of;
  std::uint64_t seed;

  __device__ std::uint64_t operator()(std::uint64_t entry) const {
    const std::uint64_t row = row_of(entry);
    const std::uint64_t step = matrix_columns / (row_of.offsets[row + 1] - row_of.offsets[row]);
    return (entry - row_of.offsets[row]) * step + test_util::random_word(seed + 1, entry) % step;
  }
};

struct EntryTimesX {
  const float* entries;
  const int* columns;
  const float* x;

  __host__ __device__ float operator()(int entry) const {
    return entries[entry] * x[columns[entry]];
  }
};

// The peer is the faster of cuSPARSE's two algorithms for a CSR matrix.
void race_products(benchmark::State& state, Job& job) {
  job.make_results(job.segments);
  const auto columns = bench::make_array<int>(
      job.count, ColumnOf{{job.offsets.data(), job.offsets.size() - 1}, job.seed});
  const auto x = bench::make_array<float>(matrix_columns, bench::SmallIntegers{job.seed + 2});
  const auto products = thrust::make_transform_iterator(
      thrust::counting_iterator<int>(0), EntryTimesX{job.values.data(), columns.data(), x.data()});
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::segmented_reduce(products, job.ragged(), job.ours.data(),
                                              warpbook::Sum{}, job.workspace));
  };
  const auto cusparse = [&](cusparseSpMVAlg_t algorithm) {
    return bench::CusparseSpmv(job.offsets, columns, job.values, x, job.peers, algorithm,
                               job.race.stream());
  };
  const auto first = cusparse(CUSPARSE_SPMV_CSR_ALG1);
  const auto second = cusparse(CUSPARSE_SPMV_CSR_ALG2);
  const auto& peer =
      job.race.median_time(std::cref(first)) < job.race.median_time(std::cref(second)) ? first
                                                                                       : second;
  job.verify(ours, std::cref(peer));
  job.race.run(state,
               static_cast<double>(job.values.bytes() + columns.bytes() + job.offsets.bytes() +
                                   x.bytes() + job.ours.bytes()),
               ours, std::cref(peer));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const std::string& what, const bench::SegmentShape& shape, int count,
                       void (*race_job)(benchmark::State&, Job&)) {
    cases.push_back({test_util::concat(what, "/f32_", shape.name, '/', count),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       if (!bench::fits_in_memory(state, 28.0 * count)) return;
                       Job job(race, shape, count, seed);
                       race_job(state, job);
                     }});
  };

  std::vector<bench::SegmentShape> shapes{bench::power_law(), bench::mostly_empty(),
                                          bench::lengths_up_to(64), bench::lengths_up_to(4096)};
  for (const int length : {4, 32, 256, 1024, 4096, 16384, 1 << 20, 1 << 24}) {
    shapes.push_back(bench::equal_lengths("ragged_", length));
  }
  for (const int count : {1 << 22, 1 << 24, 1 << 26}) {
    for (const auto& shape : shapes) add("segmented_sum", shape, count, race_ragged_sums);
    for (const auto& shape : shapes) add("segmented_scan", shape, count, race_scans);
    for (const auto& shape : {bench::power_law(), bench::lengths_up_to(64)}) {
      add("spmv", shape, count, race_products);
    }
  }
  for (const int length :
       {1, 2, 4, 7, 16, 32, 100, 256, 1000, 4096, 5000, 8192, 128256, 1 << 20, 1 << 24, 1 << 26}) {
    add("segmented_sum", bench::equal_lengths("rows_", length), (1 << 26) / length * length,
        race_row_sums);
  }
  return bench::run_cases(argc, argv,
                          "Measures warpbook's segmented reduction and scan beside CUB's.", cases);
}
