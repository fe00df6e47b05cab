// The input of the pipeline.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/fft.h"
#include "test_util/host_memory.h"
#include "test_util/inputs.h"

namespace test_util {

// `batch` signals of `n` values each, one after another.
using Signals = std::vector<std::complex<float>>;

struct PipelineJob {
  static constexpr std::complex<float> alpha{0.3F, 0.7F};

  std::size_t n = 100;
  std::size_t batch = 1;
  bool exclusive = false;
  Signals x;
  Signals y;

  void draw_signals(std::uint64_t seed) {
    x = random_values<std::complex<float>>(n * batch, seed);
    y = random_values<std::complex<float>>(n * batch, ~seed);
  }

  // The size of x, or of any one stage's result.
  [[nodiscard]] double array_bytes() const {
    return bytes_of<std::complex<float>>(n) * static_cast<double>(batch);
  }

  // The inputs, four results, and the reference's working set for one signal.
  [[nodiscard]] double host_bytes() const {
    return 6 * array_bytes() + reference::Fft::bytes_needed(n) + bytes_of<double>(16 * n);
  }
};

}  // namespace test_util
