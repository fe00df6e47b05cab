// A bit for each item of a tile, in shared memory, that is set where a segment starts.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/offsets.cuh"

namespace warpbook::detail {

// The whole block calls clear() and mark(), with a barrier after each.
template <int Threads, unsigned Size>
struct HeadBits {
  static constexpr unsigned word_count = Size / 32 + 1;

  unsigned words[word_count];

  __device__ void clear() {
    for (unsigned i = threadIdx.x; i < word_count; i += Threads) words[i] = 0;
  }

  // Marks those of `count` offsets, from index `first` on, that lie within `size` items of
  // `origin`. Any other marks position `size`. Atomics on one word go one by one, so a thread takes
  // neighbours and merges their bits.
  template <class Offset>
  __device__ __forceinline__ void mark(const OffsetsView<Offset>& offsets, std::uint64_t first,
                                       unsigned count, std::uint64_t origin, unsigned size) {
    constexpr unsigned neighbours = 4;
#pragma unroll 2
    for (unsigned own = threadIdx.x * neighbours; own < count; own += Threads * neighbours) {
      unsigned positions[neighbours];
#pragma unroll
      for (unsigned i = 0; i < neighbours; ++i) {
        positions[i] = min(offsets[first + min(own + i, count - 1)] - origin, std::uint64_t{size});
      }
      unsigned bits = 0;
#pragma unroll
      for (unsigned i = 0; i < neighbours; ++i) {
        bits |= 1U << positions[i] % 32;
        if (i + 1 < neighbours && positions[i + 1] / 32 == positions[i] / 32) continue;
        atomicOr(&words[positions[i] / 32], bits);
        bits = 0;
      }
    }
  }

  // The bits of 32 positions.
  [[nodiscard]] __device__ unsigned from(unsigned position) const {
    return __funnelshift_r(words[position / 32], words[position / 32 + 1], position);
  }
};

}  // namespace warpbook::detail
