// Measures warpbook's quantiles beside CUB's sorts, since CUB has no selection of a rank.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <functional>
#include <string>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "segment_shapes.cuh"
#include "sorted_quantiles.cuh"
#include "test_util.h"
#include "warpbook/device/quantile.cuh"

using test_util::DeviceBuffer;

enum class Pattern : char { normal, ascending, five_values, half_zero };

struct Setting {
  int rows;  // 0 for ragged segments in a power law, of `length` values in all.
  int length;
  int parts;  // The quantiles divide the values into so many.
  Pattern pattern = Pattern::normal;
};

struct Values {
  Pattern pattern;
  std::uint64_t seed;

  __device__ float operator()(std::uint64_t index) const {
    const auto normal = static_cast<float>(bench::Normal{seed}(index));
    if (pattern == Pattern::ascending) return __int_as_float(0x30000000 + index);
    if (pattern == Pattern::five_values) return 0.5F + test_util::random_word(seed, index) % 5;
    return pattern == Pattern::half_zero ? fmaxf(normal, 0) : normal;
  }
};

void race_quantiles(benchmark::State& state, bench::Race& race, const Setting& setting,
                    std::uint64_t seed) {
  const int count = std::max(setting.rows, 1) * setting.length;
  if (!bench::fits_in_memory(state, 4 * test_util::bytes_of<float>(count))) return;
  const auto values = bench::make_array<float>(count, Values{setting.pattern, seed});
  const DeviceBuffer<int> offsets(bench::make_offsets(
      setting.rows == 0 ? bench::power_law() : bench::equal_lengths("", setting.length), count,
      seed));
  const int segments = offsets.size() - 1;
  std::vector<double> levels;
  for (int part = 1; part < setting.parts; ++part) levels.push_back(1.0 * part / setting.parts);
  const DeviceBuffer<float> results(segments * levels.size());

  warpbook::Workspace workspace(race.stream());
  const auto take = [&](const auto& divided) {
    WARPBOOK_CHECK(warpbook::segmented_quantile(
        values.data(), divided, {{levels.data(), levels.size()}}, results.data(), workspace));
  };
  const auto ours = [&] {
    if (setting.rows == 0) return take(warpbook::RaggedSegments(offsets.data(), segments, count));
    take(warpbook::EqualRows(setting.rows, setting.length));
  };
  ours();

  const DeviceBuffer<float> sorted(count);
  bench::CubCall sort([&](void* memory, std::size_t& bytes) {
    if (segments == 1) {
      return cub::DeviceRadixSort::SortKeys(memory, bytes, values.data(), sorted.data(), count, 0,
                                            32, race.stream());
    }
    return cub::DeviceSegmentedSort::SortKeys(memory, bytes, values.data(), sorted.data(), count,
                                              segments, offsets.data(), offsets.data() + 1,
                                              race.stream());
  });
  sort();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  const bench::SortedQuantiles<float> expected{sorted.data(), offsets.data(), segments,
                                               setting.parts};
  bench::expect_same("quantiles", results, bench::make_array<float>(results.size(), expected));
  race.run(state, values.bytes() + results.bytes(), ours, std::ref(sort));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const std::string& name, const Setting& setting) {
    const std::string rows = setting.rows == 0 ? "" : test_util::concat(setting.rows, 'x');
    cases.push_back({test_util::concat(name, '/', rows, setting.length),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       race_quantiles(state, race, setting, seed);
                     }});
  };
  const int shapes[][2] = {{1, 1 << 28},  {1, 1 << 24},  {1, 1 << 20},  {1, 10000},
                           {64, 1 << 20}, {1024, 50000}, {16384, 4096}, {65536, 700},
                           {131072, 400}, {1 << 21, 25}};
  for (const auto& [rows, length] : shapes) add("median/f32", {rows, length, 2});
  for (const auto& [rows, length] : {std::pair{1, 1 << 24}, {16384, 4096}}) {
    add("quartiles/f32", {rows, length, 4});
    add("sixteen/f32", {rows, length, 17});
    add("median/f32_ascending", {rows, length, 2, Pattern::ascending});
    add("median/f32_five_values", {rows, length, 2, Pattern::five_values});
    add("median/f32_half_zero", {rows, length, 2, Pattern::half_zero});
  }
  add("median/f32_power_law", {0, 1 << 24, 2});
  return bench::run_cases(argc, argv, "Measures warpbook's quantiles beside CUB's sorts.", cases);
}
