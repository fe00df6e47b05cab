// The host's side of the fused pipeline: checks the call, and enqueues the kernel for its length.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/block/fft.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/fused_pipeline/kernel.cuh"

namespace warpbook::detail {

inline namespace WARPBOOK_DETAIL_BUILD {

// Doubles the signals of a block for as long as they fit.
template <class Policy, unsigned N, unsigned Signals = 1>
cudaError_t launch_fused(const FusedJob& job, cudaStream_t stream) {
  constexpr unsigned threads = BlockFft<N, Signals>::block_threads;
  if constexpr (2 * threads <= Policy::block_threads && 2 * Signals * N <= 8192) {
    return launch_fused<Policy, N, 2 * Signals>(job, stream);
  } else {
    const std::uint64_t blocks = cuda::ceil_div<std::uint64_t>(job.batch, Signals);
    if (blocks > max_grid_blocks) return cudaErrorInvalidValue;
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

template <class Policy>
cudaError_t check_and_launch_fused(std::uint64_t n, const FusedJob& job, cudaStream_t stream) {
  if (!is_block_fft_length(n)) return cudaErrorInvalidValue;
  if (job.batch == 0) return cudaSuccess;
  const Span written = span_of(job.sums, n * job.batch);
  const auto read = [&](const float2* signals) {
    return span_of(signals, n * job.batch).unless_same_as(written);
  };
  if (!are_usable({read(job.x), read(job.y), span_of(job.twiddles, n)}, {written})) {
    return cudaErrorInvalidValue;
  }
  return launch_fused_for<Policy, 16, 32, 64, 100, 128, 256, 512, 1000, 1024, 2048, 4096, 8192>(
      n, job, stream);
}

}  // namespace WARPBOOK_DETAIL_BUILD

}  // namespace warpbook::detail
