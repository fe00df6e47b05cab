// Measures warpbook's segmented sort beside the faster of CUB's two, and beside one flat sort of
// CUB's on keys that are packed with their segments' numbers.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <functional>
#include <string>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "segment_shapes.cuh"
#include "test_util.h"
#include "warpbook/device/segmented_sort.cuh"

using test_util::DeviceBuffer;
using Value = std::uint32_t;

struct Pairs {
  DeviceBuffer<float> keys;
  DeviceBuffer<Value> values;
};

// Packing and unpacking are not timed, and only the bits in use are sorted.
double time_packed_sort(bench::Race& race, const Pairs& input, const DeviceBuffer<int>& offsets,
                        const Pairs& expected) {
  const int count = input.keys.size();
  const std::uint64_t segments = offsets.size() - 1;
  int bits = 32;
  while ((segments - 1) >> (bits - 32) != 0) ++bits;
  const auto packed = bench::make_array<std::uint64_t>(
      count, bench::PackedKey<float>{input.keys.data(), {offsets.data(), segments}});
  const DeviceBuffer<std::uint64_t> sorted(count);
  const DeviceBuffer<Value> values(count);
  bench::CubCall sort([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, packed.data(), sorted.data(),
                                           input.values.data(), values.data(), count, 0, bits,
                                           race.stream());
  });
  const double time = race.median_time(std::ref(sort));
  bench::expect_same("values", expected.values, values);
  return time;
}

void race_sorts(benchmark::State& state, bench::Race& race, const bench::SegmentShape& shape,
                bool as_rows, int count, std::uint64_t seed) {
  const double bytes = test_util::bytes_of<float>(count) + test_util::bytes_of<Value>(count);
  if (!bench::fits_in_memory(state, 12 * bytes)) return;
  const DeviceBuffer<int> offsets(bench::make_offsets(shape, count, seed));
  const int segments = offsets.size() - 1;
  const Pairs input{bench::make_array<float>(count, bench::Normal{seed}),
                    bench::make_array<Value>(count, bench::Indices{})};

  const Pairs sorted{DeviceBuffer<float>(count), DeviceBuffer<Value>(count)};
  const warpbook::RaggedSegments<int> ragged(offsets.data(), segments, count);
  const DeviceBuffer<std::byte> scratch(
      warpbook::segmented_sort_scratch_bytes<float, Value>(ragged));
  const auto sort = [&](const auto& divided) {
    return warpbook::segmented_sort_pairs(input.keys.data(), input.values.data(), divided,
                                          sorted.keys.data(), sorted.values.data(), {},
                                          scratch.data(), scratch.bytes(), race.stream());
  };
  const auto ours = [&] {
    WARPBOOK_CHECK(as_rows ? sort(warpbook::EqualRows(segments, count / segments)) : sort(ragged));
  };
  ours();

  // The first sorts short segments unstably, so only its keys are compared.
  Pairs peers{DeviceBuffer<float>(count), DeviceBuffer<Value>(count)};
  const int* const begins = offsets.data();
  bench::CubCall by_size([&](void* memory, std::size_t& needed) {
    return cub::DeviceSegmentedSort::SortPairs(memory, needed, input.keys.data(), peers.keys.data(),
                                               input.values.data(), peers.values.data(), count,
                                               segments, begins, begins + 1, race.stream());
  });
  bench::CubCall by_radix([&](void* memory, std::size_t& needed) {
    return cub::DeviceSegmentedRadixSort::SortPairs(
        memory, needed, input.keys.data(), peers.keys.data(), input.values.data(),
        peers.values.data(), count, segments, begins, begins + 1, 0, 32, race.stream());
  });
  const auto verify_and_time = [&](bench::CubCall& peer) {
    peers.keys.fill_bytes(0);  // Not our poison, or two sorts that wrote nothing would agree.
    peer();
    WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
    bench::expect_same("keys", sorted.keys, peers.keys);
    race.evict_l2();
    return test_util::time_microseconds(race.stream(), std::ref(peer));
  };
  const double by_size_time = verify_and_time(by_size);
  bench::CubCall& faster = by_size_time < verify_and_time(by_radix) ? by_size : by_radix;
  bench::expect_same("values", sorted.values, peers.values);

  race.run(state, 2 * bytes, ours, std::ref(faster));
  state.counters["packed_us"] = time_packed_sort(race, input, offsets, sorted);
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const bench::SegmentShape& shape, int count = 1 << 26,
                       bool as_rows = false) {
    cases.push_back({test_util::concat("segmented_sort/f32_pairs_", shape.name, '/', count),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       race_sorts(state, race, shape, as_rows, count, seed);
                     }});
  };
  // 113, 5,000 and 20,000 are just past the limit of a stage, where it is least efficient.
  for (const int length : {8, 32, 80, 113, 256, 1024, 4096, 5000, 20000, 32768, 65536, 1 << 20}) {
    add(bench::equal_lengths("ragged_", length));
  }
  add(bench::lengths_up_to(1000));
  add(bench::mostly_empty());
  add(bench::power_law());
  add(bench::power_law(), 1 << 22);
  for (const int rows : {1, 64}) add(bench::equal_lengths("rows_", 128256), rows * 128256, true);
  add(bench::equal_lengths("rows_", 1024), 1 << 20, true);
  return bench::run_cases(argc, argv, "Measures warpbook's segmented sort beside CUB's.", cases);
}
