// The threads that search one segment together: a warp, or a block of any size.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::radix_select {

inline constexpr int max_threads = 1024;

template <class Word>
struct Extremes {
  Word least;
  Word greatest;
};

template <class Word>
__device__ __forceinline__ Extremes<Word> warp_extremes(Extremes<Word> own) {
#pragma unroll
  for (int distance = 1; distance < warp_threads; distance *= 2) {
    own = {min(own.least, __shfl_xor_sync(whole_warp, own.least, distance)),
           max(own.greatest, __shfl_xor_sync(whole_warp, own.greatest, distance))};
  }
  return own;
}

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ Extremes<unsigned> warp_extremes(Extremes<unsigned> own) {
  return {__reduce_min_sync(whole_warp, own.least), __reduce_max_sync(whole_warp, own.greatest)};
}

// The upper halves decide, and then the lower halves of the lanes that tie.
__device__ __forceinline__ Extremes<std::uint64_t> warp_extremes(Extremes<std::uint64_t> own) {
  const Extremes<unsigned> high{static_cast<unsigned>(own.least >> 32U),
                                static_cast<unsigned>(own.greatest >> 32U)};
  const Extremes<unsigned> upper = warp_extremes(high);
  const Extremes<unsigned> lower = warp_extremes(Extremes<unsigned>{
      high.least == upper.least ? static_cast<unsigned>(own.least) : ~0U,
      high.greatest == upper.greatest ? static_cast<unsigned>(own.greatest) : 0});
  return {std::uint64_t{upper.least} << 32U | lower.least,
          std::uint64_t{upper.greatest} << 32U | lower.greatest};
}
#endif

class OneWarp {
 public:
  static constexpr int block_threads = 128;
  static constexpr int blocks_per_multiprocessor = 8;
  static constexpr int batch_shift = 3;  // A thread reads 2^batch_shift entries a round.

  __device__ static unsigned threads() { return warp_threads; }
  __device__ static unsigned thread() { return own_lane(); }
  __device__ static unsigned in_block() { return from_lane(own_warp(), 0); }  // Seen to be uniform.
  __device__ static unsigned per_block() { return block_threads / warp_threads; }
  __device__ static void sync() { __syncwarp(); }
  __device__ static bool any(bool own) { return __any_sync(whole_warp, own) != 0; }

  template <class Word>
  __device__ __forceinline__ static Extremes<Word> extremes(const Extremes<Word>& own) {
    return radix_select::warp_extremes(own);
  }

  __device__ __forceinline__ static Prefix prefix(unsigned own) { return warp_prefix(own); }
};

class WholeBlock {
 public:
  static constexpr int block_threads = max_threads;
  static constexpr int blocks_per_multiprocessor = 1;
  static constexpr int batch_shift = 4;  // Longer, since a round costs a barrier.

  __device__ static unsigned threads() { return blockDim.x; }
  __device__ static unsigned thread() { return threadIdx.x; }
  __device__ static unsigned in_block() { return 0; }
  __device__ static unsigned per_block() { return 1; }
  __device__ static void sync() { __syncthreads(); }
  __device__ static bool any(bool own) { return __syncthreads_or(own) != 0; }

  template <class Word>
  __device__ __forceinline__ Extremes<Word> extremes(const Extremes<Word>& own) {
    return radix_select::warp_extremes(exchange(radix_select::warp_extremes(own), {~Word{0}, 0}));
  }

  __device__ __forceinline__ Prefix prefix(unsigned own) {
    const Prefix in_warp = warp_prefix(own);
    const unsigned total = exchange(in_warp.total, 0U);
    return {in_warp.before + warp_sum(own_lane() < own_warp() ? total : 0), warp_sum(total)};
  }

  struct WidePrefix {
    std::uint64_t before;
    std::uint64_t total;
  };

  __device__ __forceinline__ WidePrefix wide_prefix(std::uint64_t own) {
    constexpr int last = warp_threads - 1;
    const std::uint64_t with_own = sum_up_to_lane<warp_threads>(own, own_lane());
    const std::uint64_t of_warp = exchange(from_lane(with_own, last), std::uint64_t{0});
    const std::uint64_t with_warp = sum_up_to_lane<warp_threads>(of_warp, own_lane());
    return {with_own - own + from_lane(with_warp - of_warp, own_warp()),
            from_lane(with_warp, last)};
  }

 private:
  // Gives lane w the value of warp w. Calls use two arrays in turn, and so need one barrier each.
  template <class T>
  __device__ __forceinline__ T exchange(const T& of_warp, const T& if_no_warp) {
    T* const values = reinterpret_cast<T*>(arrays() + turn_);
    turn_ ^= warp_threads;
    if (own_lane() == 0) values[own_warp()] = of_warp;
    sync();
    return own_lane() * warp_threads < threads() ? values[own_lane()] : if_no_warp;
  }

  __device__ static uint4* arrays() {
    __shared__ uint4 words[2 * warp_threads];
    return words;
  }

  unsigned turn_ = 0;
};

}  // namespace warpbook::detail::radix_select
