// A warp's size and masks, shuffles of any type, and a scan across its lanes.
//
// cub::WarpScan has no segmented form, and its header adds seconds to each file's compilation.
#pragma once

#include <cuda_runtime.h>

#include <cstring>

namespace warpbook::detail {

inline constexpr int warp_threads = 32;
inline constexpr unsigned whole_warp = ~0U;

// The mask of lanes 0 to count - 1, for a count from 1 to 32.
__host__ __device__ constexpr unsigned first_lanes(int count) {
  return whole_warp >> (warp_threads - count);
}

// In a one-dimensional block.
__device__ inline unsigned own_lane() { return threadIdx.x % warp_threads; }
__device__ inline unsigned own_warp() { return threadIdx.x / warp_threads; }

template <class T, class Shuffle>
__device__ __forceinline__ T shuffle_words(T value, Shuffle shuffle) {
  unsigned words[(sizeof(T) + 3) / 4]{};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = shuffle(word);
  memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

// The value that lane `source` holds, modulo 32.
template <class T>
__device__ __forceinline__ T from_lane(T value, unsigned source, unsigned members = whole_warp) {
  return detail::shuffle_words(
      value, [=](unsigned word) { return __shfl_sync(members, word, static_cast<int>(source)); });
}

// Combines this lane's value with those of the `reach` lanes before it. It needs no identity. A
// lane with a reach of 0 starts a segment, and `op` sees its value only if the next lane reaches
// it.
template <unsigned Lanes = warp_threads, class T, class Op>
__device__ __forceinline__ T scan_lanes(T value, unsigned reach, Op op,
                                        unsigned members = whole_warp) {
#pragma unroll
  for (unsigned step = 1; step < Lanes; step *= 2) {
    const T earlier = detail::shuffle_words(
        value, [=](unsigned word) { return __shfl_up_sync(members, word, step); });
    if (step <= reach) value = op(earlier, value);
  }
  return value;
}

// That reach, from the mask of the lanes in which a segment starts.
__device__ inline unsigned reach_within(unsigned heads) {
  return min(__clz(heads << (warp_threads - 1 - own_lane())), own_lane());
}

// The sum of `value` over lanes 0 to `lane`. The first Lanes lanes of the warp call it.
template <int Lanes, class T>
__device__ __forceinline__ T sum_up_to_lane(T value, unsigned lane) {
  return detail::scan_lanes<Lanes>(value, lane, [](T a, T b) { return a + b; }, first_lanes(Lanes));
}

struct Prefix {
  unsigned before;  // The sum over the earlier threads.
  unsigned total;
};

// The whole warp calls it.
__device__ __forceinline__ Prefix warp_prefix(unsigned own) {
  const unsigned with_own = sum_up_to_lane<warp_threads>(own, own_lane());
  return {with_own - own, from_lane(with_own, warp_threads - 1)};
}

// Every lane gets the total.
__device__ __forceinline__ unsigned warp_sum(unsigned own) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(whole_warp, own);
#else
  return warp_prefix(own).total;
#endif
}

__device__ __forceinline__ unsigned warp_or(unsigned own) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(whole_warp, own);
#else
  for (int step = 1; step < warp_threads; step *= 2) own |= __shfl_xor_sync(whole_warp, own, step);
  return own;
#endif
}

// The whole block calls it, and lends it a word of shared memory for each warp. It holds one
// barrier, and needs another before those words are used again.
template <int Warps>
__device__ __forceinline__ Prefix block_prefix(unsigned own, unsigned (&of_warps)[Warps]) {
  const unsigned with_own = sum_up_to_lane<warp_threads>(own, own_lane());
  if (own_lane() == warp_threads - 1) of_warps[own_warp()] = with_own;
  __syncthreads();
  const unsigned of_warp = own_lane() < Warps ? of_warps[own_lane()] : 0;
  return {with_own - own + warp_sum(own_lane() < own_warp() ? of_warp : 0), warp_sum(of_warp)};
}

}  // namespace warpbook::detail
