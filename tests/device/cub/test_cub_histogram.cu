// cub::DeviceHistogram counts each sample in its bin, and one that is out of range or NaN in none.
// The levels and bins stay clear of the known defects.

#include <algorithm>
#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <cuda/std/array>

#include "device/cub/calls.cuh"

using namespace cub_test;

template <class Level>
std::vector<Level> even_levels(int bins, double lower, double upper) {
  std::vector<Level> levels;
  for (int i = 0; i <= bins; ++i) levels.push_back(Level(lower + (upper - lower) * i / bins));
  return levels;
}

// Of every `step`th sample from `first` on. Bin b is from levels[b] up to levels[b + 1].
template <class T, class Level>
std::vector<int> counted(const std::vector<T>& samples, const std::vector<Level>& levels,
                         std::size_t first = 0, std::size_t step = 1) {
  const std::vector<double> bounds(levels.begin(), levels.end());
  std::vector<int> counts(bounds.size() - 1);
  for (std::size_t i = first; i < samples.size(); i += step) {
    const double sample = samples[i];
    if (std::isnan(sample) || sample < bounds.front() || sample >= bounds.back()) continue;
    ++counts[std::upper_bound(bounds.begin(), bounds.end(), sample) - bounds.begin() - 1];
  }
  return counts;
}

// A float is an eighth of a whole number, so that its bin is exact, or else an infinity or NaN.
template <class T>
std::vector<T> samples_of(Trial& trial, int count) {
  auto samples = patterned<T>(trial, count, trial.offset == 0 ? Pattern::any : Pattern::runs);
  if constexpr (is_float<T>) {
    for (T& sample : samples) {
      if (std::isfinite(double{sample})) sample = T((trial.random_below(241) - 120) / 8.0F);
    }
  }
  return samples;
}

template <class T, class Level, class Call>
Check even(Call call, int bins, Level lower, Level upper) {
  return [=](Trial& trial) {
    const auto samples = samples_of<T>(trial, trial.count);
    int* const counts = trial.output<int>(bins);
    run(trial, call, trial.input(samples), counts, bins + 1, lower, upper, trial.count);
    trial.expect("counts", counts, counted(samples, even_levels<double>(bins, lower, upper)));
  };
}

template <class T, class Call>
Check range(Call call, const std::vector<T>& levels) {
  return [=](Trial& trial) {
    const auto samples = samples_of<T>(trial, trial.count);
    int* const counts = trial.output<int>(levels.size() - 1);
    run(trial, call, trial.input(samples), counts, static_cast<int>(levels.size()),
        trial.input(levels), trial.count);
    trial.expect("counts", counts, counted(samples, levels));
  };
}

// Rows of `count` samples, with padding after each that must not be counted.
void region(Trial& trial) {
  constexpr int rows = 3;
  const int stride = trial.count + 1 + trial.random_below(4);
  const auto padded = samples_of<float>(trial, rows * stride);
  int* const counts = trial.output<int>(32);
  run(trial, CALL(cub::DeviceHistogram::HistogramEven), trial.input(padded), counts, 33, -8.0F,
      8.0F, trial.count, rows, stride * sizeof(float));
  std::vector<float> samples;
  for (auto row = padded.begin(); row != padded.end(); row += stride) {
    samples.insert(samples.end(), row, row + trial.count);
  }
  trial.expect("counts", counts, counted(samples, even_levels<double>(32, -8, 8)));
}

// CCCL 3.0 deprecates the C arrays that earlier versions need.
template <class T>
auto per_channel(cuda::std::array<T, 3>& values) {
#if CUB_VERSION >= 300000
  return values;
#else
  return values.data();
#endif
}

// Pixels of four channels, the last of which is ignored.
template <class T, bool IsEven>
void channels(Trial& trial) {
  using Cub = cub::DeviceHistogram;
  const auto samples = samples_of<T>(trial, 4 * trial.count);
  cuda::std::array<int, 3> sizes{257, 8, IsEven ? 101 : 1001};
  cuda::std::array<int, 3> lower{0, 10, 0};
  cuda::std::array<int, 3> upper{256, 241, 1000};
  cuda::std::array<int*, 3> counts{};
  cuda::std::array<const int*, 3> levels{};
  const auto levels_of = [&](int c) { return even_levels<int>(sizes[c] - 1, lower[c], upper[c]); };
  for (int c = 0; c < 3; ++c) {
    counts[c] = trial.output<int>(sizes[c] - 1);
    levels[c] = trial.input(levels_of(c));
  }
  if constexpr (IsEven) {
    run(trial, CALL(Cub::MultiHistogramEven<4, 3>), trial.input(samples), per_channel(counts),
        per_channel(sizes), per_channel(lower), per_channel(upper), trial.count);
  } else {
    run(trial, CALL(Cub::MultiHistogramRange<4, 3>), trial.input(samples), per_channel(counts),
        per_channel(sizes), per_channel(levels), trial.count);
  }
  for (int c = 0; c < 3; ++c) {
    trial.expect("counts of a channel", counts[c], counted(samples, levels_of(c), c, 4));
  }
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceHistogram;
  const auto call_even = CALL(Cub::HistogramEven);
  Algorithms all("cub::DeviceHistogram");
  all.add("HistogramEven/u8", even<std::uint8_t>(call_even, 7, 3, 250));
  all.add("HistogramEven/i32/few_bins",
          even<int, std::int64_t>(call_even, 3, INT32_MIN, INT32_MAX));
  all.add("HistogramEven/i32/many_bins", even<int, std::int64_t>(call_even, 999, -1e9, 2e9));
  all.add("HistogramEven/f16", even<__half>(call_even, 64, __half(-8.0F), __half(8.0F)));
  all.add("HistogramEven/bf16", [=](Trial& trial) {
    if (CUB_VERSION >= 300100) avoid_known_defect(62);
    even<__nv_bfloat16>(call_even, 64, __nv_bfloat16(-8.0F), __nv_bfloat16(8.0F))(trial);
  });
  all.add("HistogramEven/f32/region", region);
  all.add("HistogramEven/u8/single_call",
          SINCE_3_4(even<std::uint8_t>(SINGLE_CALL(Cub::HistogramEven), 7, 3, 250)));
  all.add("HistogramRange/f64",
          range<double>(CALL(Cub::HistogramRange), {-HUGE_VAL, -1, 0, 0.125, 9}));
  all.add("MultiHistogramEven/u8", channels<std::uint8_t, true>);
  all.add("MultiHistogramRange/i16", channels<std::int16_t, false>);
  return all.run(argc, argv);
}
