// Shares an array out over a grid, for work that can take the values in any order.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"

namespace warpbook::detail {

// The values that a block takes in one turn.
template <class T, int Threads, int Loads>
inline constexpr std::uint64_t grid_stride_tile_size =
    std::uint64_t{pack_size<T>} * Threads * Loads;

// A block's number among the blocks that share an array.
struct Share {
  unsigned block;
  unsigned blocks;
};

// Every load of a turn is issued before the first is used, so that their latencies overlap.
template <int Threads, int Loads, bool Aligned, unsigned Size, class Iterator, class Use>
__device__ __forceinline__ void grid_stride_packs(Iterator values, std::uint64_t packs, Share share,
                                                  Use use) {
  constexpr std::uint64_t tile = std::uint64_t{Loads} * Threads;
  for (std::uint64_t first = share.block * tile + threadIdx.x; first < packs;
       first += share.blocks * tile) {
    const auto left = static_cast<unsigned>(min(packs - first, tile));
    decltype(detail::load_pack<Aligned, Size>(values)) loaded[Loads];
#pragma unroll
    for (unsigned i = 0; i < Loads; ++i) {
      const unsigned offset = i * Threads;
      if (offset >= left) continue;
      loaded[i] =
          detail::load_pack<Aligned, Size>(detail::advanced(values, (first + offset) * Size));
    }
#pragma unroll
    for (unsigned i = 0; i < Loads; ++i) {
      if (i * Threads >= left) break;
      const auto pack = detail::same_bits<Pack<ValueOf<Iterator>, Size>>(loaded[i]);
#pragma unroll
      for (const auto& value : pack.values) use(value);
    }
  }
}

// Calls use(value) once for each. A pointer is read in 16-byte loads, and the few values at its two
// ends go to block 0. Inlined by force: under -G -rdc it would outgrow the kernel's registers.
template <int Threads, int Loads, class Iterator, class Use>
__device__ __forceinline__ void for_each_value(Iterator values, std::uint64_t count, Share share,
                                               Use use) {
  constexpr unsigned size = pack_size<ValueOf<Iterator>>;
  if constexpr (has_boundaries<Iterator>) {
    const auto [head, tail] = detail::packed_range(values, count);
    detail::grid_stride_packs<Threads, Loads, true, size>(values + head, (tail - head) / size,
                                                          share, use);
    if (share.block > 0) return;
    if (threadIdx.x < head) use(values[threadIdx.x]);
    if (tail + threadIdx.x < count) use(values[tail + threadIdx.x]);
  } else {
    detail::grid_stride_packs<Threads, Loads * size, false, 1>(values, count, share, use);
  }
}

// The same, shared by the whole grid.
template <int Threads, int Loads, class Iterator, class Use>
__device__ __forceinline__ void for_each_value(Iterator values, std::uint64_t count, Use use) {
  detail::for_each_value<Threads, Loads>(values, count, Share{blockIdx.x, gridDim.x}, use);
}

}  // namespace warpbook::detail
