// The known defects of cub::DeviceHistogram.
#pragma once

#include <cuda_bf16.h>

#include <cmath>
#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <numeric>

#include "device/known_defects/reproducers.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace known_defects {

template <class Sample, class Level>
Ints even_counts(Trial& trial, const std::vector<Sample>& samples, int bins, Level lower,
                 Level upper) {
  const Sample* const in = trial.input(samples);
  int* const counts = trial.output<int>(bins);
  const int size = samples.size();
  RUN_CUB(cub::DeviceHistogram::HistogramEven, in, counts, bins + 1, lower, upper, size);
  return trial.after(counts);
}

inline void histogram_signed_bytes(Trial& trial) {
  judge(16, even_counts<std::int8_t>(trial, {-30, -10, 10, 30}, 4, -40, 40), {1, 1, 1, 1},
        {0, 0, 1, 1});
}

template <class Word>
__global__ void find_changed(const Word* words, std::size_t count, Word unchanged,
                             int* has_changed) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    if (words[i] != unchanged) *has_changed = 1;
  }
}

// Each block's place in the scratch is an int, which wraps. So its writes land at most 2^31
// counters before the scratch, and all of that memory is ours.
inline void histogram_many_bins(Trial& trial) {
  constexpr int bins = 15000000;
  constexpr int size = 1000000;
  constexpr std::size_t in_front = std::size_t{9} << 30U;
  Ints samples(size);
  Ints right(bins);
  for (int& sample : samples) ++right[sample = trial.random_below(bins)];
  const int* const in = trial.input(samples);
  int* const counts = trial.output<int>(bins);
  std::size_t bytes = 0;
  const auto count = [&](void* scratch) {
    WARPBOOK_CHECK(
        cub::DeviceHistogram::HistogramEven(scratch, bytes, in, counts, bins + 1, 0, bins, size));
  };
  count(nullptr);
  if (bytes / sizeof(int) <= INT32_MAX) support::cannot_run("this GPU's grid is too small to wrap");

  support::require_free_memory(in_front + bytes);
  test_util::DeviceBuffer<std::uint8_t> memory(in_front + bytes);
  memory.fill_bytes(0x5A);
  count(memory.data() + in_front);
  int* const has_changed = trial.in_place<int>({0});
  find_changed<<<4096, 256>>>(reinterpret_cast<const unsigned*>(memory.data()), in_front / 4,
                              0x5A5A5A5AU, has_changed);
  const bool is_present = trial.after(has_changed)[0] == 1;
  if (!is_present) trial.expect("counts", counts, right);
  support::report_defect(17, is_present);
}

inline void histogram_narrow_levels(Trial& trial) {
  const auto counts = even_counts<std::int16_t, std::int16_t>(trial, {-15000, -5000, 5000, 15000},
                                                              4, -20000, 20000);
  judge(28, counts, {1, 1, 1, 1}, {4, 0, 0, 0});
}

inline void histogram_narrow_bin(Trial& trial) {
  const Ints counts = even_counts<std::int16_t>(trial, {-1, 1}, 65536, -32768, 32768);
  judge(29, {counts[32767], counts[32769]}, {1, 1}, {1, 0});
}

inline void histogram_last_float(Trial& trial) {
  judge(30, even_counts<float>(trial, {std::nextafter(1.0F, 0.0F)}, 4, -1.0F, 1.0F), {0, 0, 0, 1},
        {0, 0, 0, 0});
}

inline void histogram_integer_levels(Trial& trial) {
  const auto* const in = trial.input<float>({-0.5F, 0.5F});
  const int* const levels = trial.input<int>({0, 1, 2});
  int* const counts = trial.output<int>(2);
  RUN_CUB(cub::DeviceHistogram::HistogramRange, in, counts, 3, levels, 2);
  judge(31, trial.after(counts), {1, 0}, {2, 0});
}

// The bin comes from a division by a value that was never set, so a sample may go anywhere.
inline void histogram_bfloat16(Trial& trial) {
  using Value = __nv_bfloat16;
  const Ints counts = even_counts<Value, Value>(trial, {1.0F, 3.0F}, 4, 0.0F, 4.0F);
  const int total = std::accumulate(counts.begin(), counts.end(), 0);
  support::judge_defect(62, counts, Ints{0, 1, 0, 1}, total >= 0 && total <= 2);
}

}  // namespace known_defects
