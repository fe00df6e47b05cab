// Measures warpbook::histogram beside cub::DeviceHistogram.

#include <cstddef>
#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "test_util.h"
#include "warpbook/device/histogram.cuh"

using test_util::DeviceBuffer;

enum class Pattern : char { uniform, constant, zipf, sorted };

struct Setup {
  int bins;
  Pattern pattern = Pattern::uniform;
  bool has_edges = false;
  int count = 1 << 28;
};

// From 0 up to the number of bins. A float is a whole number of 1,024ths, so that CUB's rounding
// puts it in the right bin too.
struct Values {
  Setup setup;
  std::uint64_t seed;

  __device__ double operator()(std::uint64_t index) const {
    const double uniform =
        static_cast<double>(test_util::random_word(seed, index) >> 11U) * 0x1p-53;
    double value = uniform * setup.bins;
    if (setup.pattern == Pattern::constant) value = 7.5;
    if (setup.pattern == Pattern::zipf) value = pow(setup.bins + 1.0, uniform) - 1;
    if (setup.pattern == Pattern::sorted) value = 1.0 * index / setup.count * setup.bins;
    return floor(1024 * value) / 1024;
  }
};

template <class Value>
void race_histograms(benchmark::State& state, bench::Race& race, const Setup& setup,
                     std::uint64_t seed) {
  using Level = std::common_type_t<Value, int>;
  const int bins = setup.bins;
  const double bytes = test_util::bytes_of<Value>(setup.count);
  if (!bench::fits_in_memory(state, bytes + 2048.0 * bins * sizeof(unsigned))) return;
  const auto values = bench::make_array<Value>(setup.count, Values{setup, seed});
  const auto edges = bench::make_array<Level>(bins + 1, bench::Indices{});

  const DeviceBuffer<unsigned> counts(bins);
  const DeviceBuffer<warpbook::Unbinned<unsigned>> unbinned(1);
  const auto count_in = [&](const auto& given) {
    return warpbook::histogram(values.data(), setup.count, given, counts.data(), unbinned.data(),
                               nullptr, 0, race.stream());
  };
  const auto ours = [&] {
    WARPBOOK_CHECK(setup.has_edges ? count_in(warpbook::EdgeBins(edges.data(), bins))
                                   : count_in(warpbook::EvenBins(bins, 0, bins)));
  };

  DeviceBuffer<unsigned> peers(bins);
  peers.fill_bytes(0);  // Not our poison, or two calls that wrote nothing would agree.
  bench::CubCall peer([&](void* scratch, std::size_t& needed) {
    if (setup.has_edges) {
      return cub::DeviceHistogram::HistogramRange(scratch, needed, values.data(), peers.data(),
                                                  bins + 1, edges.data(), setup.count,
                                                  race.stream());
    }
    return cub::DeviceHistogram::HistogramEven(scratch, needed, values.data(), peers.data(),
                                               bins + 1, Level{0}, static_cast<Level>(bins),
                                               setup.count, race.stream());
  });
  ours();
  peer();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  bench::expect_same("counts", counts, peers);
  test_util::expect_equal("values in no bin", unbinned.to_host<unsigned>(), {0, 0, 0});
  race.run(state, bytes, ours, std::ref(peer));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const char* type, const Setup& setup, auto run) {
    const char* const patterns[] = {"", "_constant", "_zipf", "_sorted"};
    cases.push_back({test_util::concat("histogram/", type, '_', setup.bins,
                                       setup.has_edges ? "_edges" : "_bins",
                                       patterns[static_cast<int>(setup.pattern)], '/', setup.count),
                     [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
                       run(state, race, setup, seed);
                     }});
  };
  for (const Pattern pattern :
       {Pattern::uniform, Pattern::constant, Pattern::zipf, Pattern::sorted}) {
    // CUB's scratch grows with the bins. 2^20 keeps it far under the size of known defect 17.
    for (const int bins : {256, 4096, 65536, 1 << 20}) {
      add("i32", {bins, pattern}, race_histograms<std::int32_t>);
    }
    add("f32", {1000, pattern}, race_histograms<float>);
    add("u8", {256, pattern, false, 1 << 30}, race_histograms<std::uint8_t>);
  }
  for (const int bins : {10, 50000, 1 << 18}) add("i32", {bins}, race_histograms<std::int32_t>);
  for (const int bins : {230000, 240000}) {
    add("i32", {bins, Pattern::constant}, race_histograms<std::int32_t>);
  }
  add("u16", {4096}, race_histograms<std::uint16_t>);
  add("i64", {4096}, race_histograms<std::int64_t>);
  for (const int bins : {16, 1000, 100000}) {
    add("i32", {bins, Pattern::uniform, true}, race_histograms<std::int32_t>);
  }
  for (const int count : {1 << 12, 1 << 16, 1 << 20, 1 << 24}) {
    for (const int bins : {256, 65536}) {
      add("i32", {bins, Pattern::uniform, false, count}, race_histograms<std::int32_t>);
    }
  }
  return bench::run_cases(argc, argv, "Measures warpbook::histogram beside CUB's.", cases);
}
