// Measures warpbook's filters and its calls on runs beside CUB's.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "segment_shapes.cuh"
#include "test_util.h"
#include "warpbook/device/runs.cuh"
#include "warpbook/device/select.cuh"

using test_util::DeviceBuffer;
using Key = std::uint32_t;

struct RandomWords {
  std::uint64_t seed;

  __device__ std::uint64_t operator()(std::uint64_t index) const {
    return test_util::random_word(seed, index);
  }
};

template <class T>
struct Below {
  T limit;

  // That so many in a hundred random values pass.
  static Below percent(int share) { return {static_cast<T>(static_cast<T>(~T{}) / 100.0 * share)}; }

  __host__ __device__ bool operator()(T value) const { return value < limit; }
};

struct RandomFlags {
  RandomWords words;
  Below<std::uint64_t> passes;

  __device__ bool operator()(std::uint64_t index) const { return passes(words(index)); }
};

// One of our outputs and the peer's. They start alike, so that their unwritten ends agree.
template <class T>
struct Outputs {
  DeviceBuffer<T> ours;
  DeviceBuffer<T> peers;

  explicit Outputs(std::size_t size) : ours(size), peers(size) {}
  void expect_same(const std::string& what) const { bench::expect_same(what, ours, peers); }
};

// Makes each call once, and gives the number of results. Ours also grows the workspace.
int count_results(const bench::Race& race, const bench::Race::Work& ours,
                  const bench::Race::Work& peer, Outputs<int>& counts) {
  counts.peers.fill_bytes(0);  // Or two calls that wrote nothing would agree.
  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  counts.expect_same("counts");
  return counts.ours.to_host().front();
}

template <class T, int Percent, bool IsFlagged = false>
void race_filters(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  if (!bench::fits_in_memory(state, (3.0 * sizeof(T) + 1) * count)) return;
  const auto values = bench::make_array<T>(count, RandomWords{seed});
  const auto flags = bench::make_array<bool>(
      IsFlagged ? count : 0, RandomFlags{{seed + 1}, Below<std::uint64_t>::percent(Percent)});
  const auto passes = Below<T>::percent(Percent);
  const Outputs<T> kept(count);
  Outputs<int> counts(1);
  warpbook::Workspace workspace(race.stream());
  const auto ours = [&] {
    if constexpr (IsFlagged) {
      WARPBOOK_CHECK(warpbook::filter_flagged(values.data(), flags.data(), count, kept.ours.data(),
                                              counts.ours.data(), workspace));
    } else {
      WARPBOOK_CHECK(warpbook::filter(values.data(), count, kept.ours.data(), counts.ours.data(),
                                      passes, workspace));
    }
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    if constexpr (IsFlagged) {
      return cub::DeviceSelect::Flagged(scratch, bytes, values.data(), flags.data(),
                                        kept.peers.data(), counts.peers.data(), count,
                                        race.stream());
    } else {
      return cub::DeviceSelect::If(scratch, bytes, values.data(), kept.peers.data(),
                                   counts.peers.data(), count, passes, race.stream());
    }
  });
  const int results = count_results(race, ours, std::ref(peer), counts);
  kept.expect_same("values");
  race.run(state,
           test_util::bytes_of<T>(results) + static_cast<double>(values.bytes() + flags.bytes()),
           ours, std::ref(peer));
}

// CUB's partition has its rejected values at the end of the same array, in reverse.
struct InCubsOrder {
  const Key* kept;
  const Key* rejected;
  std::uint64_t kept_count;
  std::uint64_t count;

  __device__ Key operator()(std::uint64_t index) const {
    return index < kept_count ? kept[index] : rejected[count - 1 - index];
  }
};

template <int Percent>
void race_partitions(benchmark::State& state, bench::Race& race, int count, std::uint64_t seed) {
  if (!bench::fits_in_memory(state, 5 * test_util::bytes_of<Key>(count))) return;
  const auto values = bench::make_array<Key>(count, RandomWords{seed});
  const auto passes = Below<Key>::percent(Percent);
  const Outputs<Key> kept(count);
  const DeviceBuffer<Key> rejected(count);
  Outputs<int> counts(1);
  warpbook::Workspace workspace(race.stream());
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::partition(values.data(), count, kept.ours.data(), rejected.data(),
                                       counts.ours.data(), passes, workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DevicePartition::If(scratch, bytes, values.data(), kept.peers.data(),
                                    counts.peers.data(), count, passes, race.stream());
  });
  const std::uint64_t results = count_results(race, ours, std::ref(peer), counts);
  const InCubsOrder ordered{kept.ours.data(), rejected.data(), results, values.size()};
  bench::expect_same("values", bench::make_array<Key>(count, ordered), kept.peers);
  race.run(state, 2 * test_util::bytes_of<Key>(count), ours, std::ref(peer));
}

// Keys in runs, and what every call on them needs.
struct Runs {
  bench::Race& race;
  int count;
  std::uint64_t seed;
  DeviceBuffer<Key> keys;
  Outputs<Key> run_keys;
  Outputs<int> counts{1};
  warpbook::Workspace workspace;

  Runs(bench::Race& timer, const bench::SegmentShape& shape, int items, std::uint64_t run_seed)
      : race(timer),
        count(items),
        seed(run_seed),
        keys(bench::make_keys<Key>(DeviceBuffer<int>(bench::make_offsets(shape, count, seed)),
                                   count)),
        run_keys(count),
        workspace(race.stream()) {}

  // Gives the bytes of one column of the input and one of the results.
  double verify(const bench::Race::Work& ours, const bench::Race::Work& peer) {
    const int runs = count_results(race, ours, peer, counts);
    run_keys.expect_same("keys");
    return test_util::bytes_of<Key>(count) + test_util::bytes_of<Key>(runs);
  }
};

void race_uniques(benchmark::State& state, Runs& job) {
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::unique(job.keys.data(), job.count, job.run_keys.ours.data(),
                                    job.counts.ours.data(), job.workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, job.keys.data(), job.run_keys.peers.data(),
                                     job.counts.peers.data(), job.count, job.race.stream());
  });
  job.race.run(state, job.verify(ours, std::ref(peer)), ours, std::ref(peer));
}

void race_encodings(benchmark::State& state, Runs& job) {
  const Outputs<int> lengths(job.count);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::run_length_encode(job.keys.data(), job.count, job.run_keys.ours.data(),
                                               lengths.ours.data(), job.counts.ours.data(),
                                               job.workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRunLengthEncode::Encode(
        scratch, bytes, job.keys.data(), job.run_keys.peers.data(), lengths.peers.data(),
        job.counts.peers.data(), job.count, job.race.stream());
  });
  const double column_bytes = job.verify(ours, std::ref(peer));
  lengths.expect_same("lengths");
  job.race.run(state, 2 * column_bytes - test_util::bytes_of<int>(job.count), ours, std::ref(peer));
}

void race_reductions(benchmark::State& state, Runs& job) {
  auto values = bench::make_array<float>(job.count, bench::SmallIntegers{job.seed});
  Outputs<float> sums(job.count);
  sums.ours.fill_bytes(0);  // The poison is a NaN, which differs from itself.
  sums.peers.fill_bytes(0);
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::reduce_by_key(job.keys.data(), values.data(), job.count,
                                           job.run_keys.ours.data(), sums.ours.data(),
                                           job.counts.ours.data(), warpbook::Sum{}, job.workspace));
  };
  bench::CubCall peer([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, job.keys.data(),
                                          job.run_keys.peers.data(), values.data(),
                                          sums.peers.data(), job.counts.peers.data(),
                                          cuda::std::plus<>{}, job.count, job.race.stream());
  });
  const double column_bytes = job.verify(ours, std::ref(peer));
  sums.expect_same("sums");
  values = bench::make_array<float>(job.count, bench::Normal{job.seed});
  job.race.run(state, 2 * column_bytes, ours, std::ref(peer));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  for (const int count : {1 << 16, 1 << 20, 1 << 22, 1 << 24, 1 << 28}) {
    bench::add_case(cases, "filter/u32_half", count, race_filters<Key, 50>);
    bench::add_case(cases, "filter/u32_one_percent", count, race_filters<Key, 1>);
    bench::add_case(cases, "filter/u32_most", count, race_filters<Key, 99>);
    bench::add_case(cases, "filter/u32_flagged_half", count, race_filters<Key, 50, true>);
    bench::add_case(cases, "filter/u8_half", count, race_filters<std::uint8_t, 50>);
    bench::add_case(cases, "filter/u64_half", count, race_filters<std::uint64_t, 50>);
    bench::add_case(cases, "partition/u32_half", count, race_partitions<50>);
    bench::add_case(cases, "partition/u32_one_percent", count, race_partitions<1>);

    for (const auto& shape : {bench::equal_lengths("runs_", 4), bench::equal_lengths("runs_", 1000),
                              bench::power_law()}) {
      const auto add = [&](const std::string& what, void (*race_job)(benchmark::State&, Runs&)) {
        cases.push_back({test_util::concat(what, '_', shape.name, '/', count),
                         [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                           if (!bench::fits_in_memory(state, 28.0 * count)) return;
                           Runs job(race, shape, count, seed);
                           race_job(state, job);
                         }});
      };
      add("unique/u32", race_uniques);
      add("run_length/u32", race_encodings);
      add("reduce_by_key/f32", race_reductions);
    }
  }
  return bench::run_cases(argc, argv, "Measures warpbook's filters and runs beside CUB's.", cases);
}
