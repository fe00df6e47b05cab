// A warp's size and masks.
#pragma once

#include <cuda_runtime.h>

namespace warpbook::detail {

inline constexpr int warp_threads = 32;
inline constexpr unsigned whole_warp = ~0U;

// The mask of lanes 0 to count - 1, for a count from 1 to 32.
__host__ __device__ constexpr unsigned first_lanes(int count) {
  return whole_warp >> (warp_threads - count);
}

}  // namespace warpbook::detail
