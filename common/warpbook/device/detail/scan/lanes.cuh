// A scan across the lanes of a warp that needs no identity, and stops at the start of a segment.
#pragma once

#include <cstring>

#include "warpbook/block/detail/warp.cuh"

namespace warpbook::detail {

// The value that lane `source` holds, modulo 32.
template <class T>
__device__ __forceinline__ T from_lane(T value, unsigned source, unsigned members = whole_warp) {
  unsigned words[(sizeof(T) + 3) / 4]{};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = __shfl_sync(members, word, static_cast<int>(source));
  memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

// Combines this lane's value with those of the `reach` lanes before it. A lane with a reach of 0
// starts a segment, and `op` sees its value only if the next lane reaches back to it.
template <unsigned Lanes = warp_threads, class T, class Op>
__device__ __forceinline__ T scan_lanes(T value, unsigned reach, Op op,
                                        unsigned members = whole_warp) {
  const unsigned lane = threadIdx.x % warp_threads;
#pragma unroll
  for (unsigned step = 1; step < Lanes; step *= 2) {
    const T earlier = from_lane(value, step <= reach ? lane - step : lane, members);
    if (step <= reach) value = op(earlier, value);
  }
  return value;
}

// That reach, from the mask of the lanes in which a segment starts.
__device__ inline unsigned reach_within(unsigned heads) {
  const unsigned lane = threadIdx.x % warp_threads;
  return min(__clz(heads << (warp_threads - 1 - lane)), lane);
}

}  // namespace warpbook::detail
