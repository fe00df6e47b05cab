// The kernel behind warpbook::fused_pipeline. A block takes a few whole signals.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/block/fft.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

struct FusedJob {
  float2 alpha;
  const float2* x;
  const float2* y;
  float2* sums;
  const float2* twiddles;
  std::uint64_t batch;
  bool is_exclusive;
};

// The sum of `total` over the earlier threads of this thread's signal. It holds a barrier.
template <unsigned BlockThreads, unsigned SignalThreads>
__device__ __forceinline__ float sum_before_in_signal(float total) {
  __shared__ float warp_totals[(BlockThreads + warp_threads - 1) / warp_threads];
  const unsigned thread = threadIdx.x % SignalThreads;
  const unsigned warp = own_warp();
  const unsigned lane = own_lane();
  const bool is_whole = BlockThreads % warp_threads == 0 || warp < BlockThreads / warp_threads;
  const unsigned members = is_whole ? whole_warp : first_lanes(BlockThreads - warp * warp_threads);

  const unsigned reach = min(thread, lane);
  const float through = detail::scan_lanes(total, reach, Sum{}, members);
  const float left = detail::from_lane(through, reach > 0 ? lane - 1 : lane, members);
  if (lane == warp_threads - 1) warp_totals[warp] = through;
  __syncthreads();

  float before = 0;
  for (unsigned earlier = (threadIdx.x - thread) / warp_threads; earlier < warp; ++earlier) {
    before += warp_totals[earlier];
  }
  return reach > 0 ? before + left : before;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <unsigned N, unsigned Signals, int MinBlocks>
__global__ void __launch_bounds__(BlockFft<N, Signals>::block_threads, MinBlocks)
    combine_transform_scan(FusedJob job) {
  using Fft = BlockFft<N, Signals>;
  constexpr unsigned per_thread = Fft::values_per_thread;
  constexpr unsigned stride = Fft::threads_per_signal;
  __shared__ typename Fft::Storage storage;

  const std::uint64_t first_signal = std::uint64_t{blockIdx.x} * Signals;
  const unsigned count = min(job.batch - first_signal, std::uint64_t{Signals}) * N;
  const std::uint64_t first = first_signal * N;
  const unsigned striped = threadIdx.x / stride * N + threadIdx.x % stride;

  // Threads past the last signal read it too, since they must still reach the barriers.
  const std::uint64_t source = first + min(striped, count - N + stride - 1);
  float2 values[per_thread];
#pragma unroll
  for (unsigned i = 0; i < per_thread; ++i) {
    const std::uint64_t index = source + std::uint64_t{i} * stride;
    values[i] = detail::multiply_add(job.alpha, job.x[index], job.y[index]);
  }
  Fft(storage).transform(values, job.twiddles);

  // A scan wants each thread to hold consecutive values.
  const Positions<1> consecutive{threadIdx.x * per_thread};
  __syncthreads();
  storage.move(values, Positions<stride>{striped}, consecutive);
  float total = 0;
#pragma unroll
  for (float2& value : values) {
    const float with_real = total + value.x;
    const float with_both = with_real + value.y;
    value = job.is_exclusive ? float2{total, with_real} : float2{with_real, with_both};
    total = with_both;
  }
  const float before = sum_before_in_signal<Fft::block_threads, stride>(total);
#pragma unroll
  for (float2& value : values) value = detail::add(value, {before, before});

  // Striped over the whole block, so that even short signals are stored in whole sectors.
  storage.move(values, consecutive, Positions<Fft::block_threads>{threadIdx.x});
#pragma unroll
  for (unsigned i = 0; i < per_thread; ++i) {
    const unsigned position = threadIdx.x + i * Fft::block_threads;
    if (Signals == 1 || position < count) job.sums[first + position] = values[i];
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
