// warpbook::fused_pipeline: the prefix sums of alpha FFT(x) + FFT(y), in one kernel.
// By linearity that is FFT(alpha x + y), so each value is read once and each sum written once.
//
// Signals   `batch` of them in x and in y, each of n complex floats, where is_block_fft_length(n).
// Sums      2n floats for each signal: its spectrum, real and imaginary parts interleaved, scanned.
// Twiddles  n values, written once by make_block_fft_twiddles(). There is no other scratch.
//
// The contract is in docs/primitives/fused-pipeline.md.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/block/fft.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/fused_pipeline/launch.cuh"

namespace warpbook {

enum class FusedScan : std::uint8_t { inclusive, exclusive };

// Tuned on an H100. To change a field, derive from this and call fused_pipeline<YourPolicy>(...).
struct FusedPipelinePolicy {
  static constexpr unsigned block_threads = 160;  // A block takes the 2^k signals that fit, or one.
  // On a multiprocessor; it bounds the registers.
  static constexpr unsigned resident_threads = 768;
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = FusedPipelinePolicy>
[[nodiscard]] cudaError_t fused_pipeline(float2 alpha, const float2* x, const float2* y,
                                         std::uint64_t n, std::uint64_t batch, float* sums,
                                         FusedScan kind, const float2* twiddles,
                                         cudaStream_t stream = nullptr) {
  auto* const pairs = reinterpret_cast<float2*>(sums);
  return detail::check_and_launch_fused<Policy>(
      n, {alpha, x, y, pairs, twiddles, batch, kind == FusedScan::exclusive}, stream);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
