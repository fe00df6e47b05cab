// Turns the histogram of one digit index into where each digit's keys start in their segment.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::sort {

// Declare it in shared memory.
class DigitStarts {
 public:
  // Threads 0 to 255 call it, before a barrier.
  __device__ __forceinline__ void scan(const unsigned long long* counts) {
    const std::uint64_t count = counts[threadIdx.x];
    const std::uint64_t up_to_mine = sum_up_to_lane<warp_threads>(count, own_lane());
    within_warp_[threadIdx.x] = up_to_mine - count;
    if (own_lane() == warp_threads - 1) of_warps_[own_warp()] = up_to_mine;
  }

  [[nodiscard]] __device__ std::uint64_t of(unsigned digit) const {
    std::uint64_t start = within_warp_[digit];
#pragma unroll 1
    for (unsigned warp = 0; warp < digit / warp_threads; ++warp) start += of_warps_[warp];
    return start;
  }

 private:
  std::uint64_t within_warp_[radix];
  std::uint64_t of_warps_[radix / warp_threads];
};

}  // namespace warpbook::detail::sort
