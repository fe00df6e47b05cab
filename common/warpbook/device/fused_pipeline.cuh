// warpbook::fused_pipeline: the prefix sums of alpha FFT(x) + FFT(y), in one kernel.
//
// By linearity that is FFT(alpha x + y), so each value is read once and each sum written once.
//
// Signals   `batch` of them in x and in y, one after another, each of n complex floats. n is 100,
//           1,000 or a power of two from 16 to 8,192: is_block_fft_length(n). Any batch from 0 up.
// Sums      2n floats for each signal, 8-byte aligned: its spectrum, real and imaginary parts
//           interleaved, scanned by itself. They have the same bits on every run.
// Twiddles  n values, written once by make_block_fft_twiddles(twiddles, n). They are only read, so
//           any number of calls may share them. There is no other scratch.
// Aliasing  The sums may be exactly x or exactly y. Otherwise they must overlap nothing.
//
// It never allocates or waits for the host, so it can be captured in a graph.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "warpbook/block/fft.cuh"
#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/spans.h"
#include "warpbook/device/detail/fused_pipeline/kernel.cuh"

namespace warpbook {

enum class FusedScan : std::uint8_t { inclusive, exclusive };

// Tuned on an H100. To change a field, derive from this and call fused_pipeline<YourPolicy>(...).
struct FusedPipelinePolicy {
  static constexpr unsigned block_threads = 160;  // A block takes the 2^k signals that fit, or one.
  // On a multiprocessor; it bounds the registers.
  static constexpr unsigned resident_threads = 768;
};

namespace detail {
inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, unsigned N, unsigned Signals = 1>
cudaError_t launch_fused(const FusedJob& job, cudaStream_t stream) {
  constexpr unsigned threads = BlockFft<N, Signals>::block_threads;
  if constexpr (2 * threads <= Policy::block_threads && 2 * Signals * N <= 8192) {
    return launch_fused<Policy, N, 2 * Signals>(job, stream);
  } else {
    const std::uint64_t blocks = divide_up(job.batch, Signals);
    if (blocks > most_grid_blocks) return cudaErrorInvalidValue;
    constexpr unsigned resident_blocks = std::max(Policy::resident_threads / threads, 1U);
    Launcher launcher(stream);
    launcher.launch(combine_transform_scan<N, Signals, resident_blocks>, {blocks, threads}, job);
    return launcher.status();
  }
}

template <class Policy, unsigned... Lengths>
cudaError_t launch_fused_for(std::uint64_t n, const FusedJob& job, cudaStream_t stream) {
  cudaError_t status = cudaErrorInvalidValue;
  ((status = n == Lengths ? launch_fused<Policy, Lengths>(job, stream) : status), ...);
  return status;
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace detail

inline namespace WARPBOOK_DETAIL_BUILD {

// Returns cudaErrorInvalidValue, and launches nothing, for another n, a null or misaligned pointer,
// an overlap, or a batch that needs 2^31 blocks.
template <class Policy = FusedPipelinePolicy>
cudaError_t fused_pipeline(float2 alpha, const float2* x, const float2* y, std::uint64_t n,
                           std::uint64_t batch, float* sums, FusedScan kind, const float2* twiddles,
                           cudaStream_t stream = nullptr) {
  if (!is_block_fft_length(n)) return cudaErrorInvalidValue;
  if (batch == 0) return cudaSuccess;
  auto* const pairs = reinterpret_cast<float2*>(sums);
  const detail::Span written = detail::span_of(pairs, n * batch);
  const auto read = [&](const float2* signals) {
    return detail::span_of(signals, n * batch).unless_same_as(written);
  };
  if (!detail::are_usable({read(x), read(y), detail::span_of(twiddles, n)}, {written})) {
    return cudaErrorInvalidValue;
  }
  return detail::launch_fused_for<Policy, 16, 32, 64, 100, 128, 256, 512, 1000, 1024, 2048, 4096,
                                  8192>(
      n, {alpha, x, y, pairs, twiddles, batch, kind == FusedScan::exclusive}, stream);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
