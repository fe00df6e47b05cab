// One thread's consecutive items in a selection. It holds them in registers, so that its warp can
// close up the chosen ones in the shared memory that they came from.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

// How many items of `item_bytes` fit in `bytes`, if a thread's items of type Widest must be read in
// wide accesses that start in different banks of shared memory.
template <class Widest>
constexpr unsigned select_items_per_thread(std::size_t bytes, std::size_t item_bytes) {
  constexpr unsigned min_size = std::min(pack_size<Widest>, 2U);
  unsigned size = std::clamp<std::size_t>(bytes / item_bytes, min_size, 60);
  while (size % min_size != 0 || size % (2 * pack_size<Widest>) == 0) --size;
  return size;
}

// A bit for each item of a thread.
template <unsigned Size>
using ItemMask = std::conditional_t < Size<32, std::uint32_t, std::uint64_t>;

__device__ inline unsigned count_bits(std::uint32_t mask) { return __popc(mask); }
__device__ inline unsigned count_bits(std::uint64_t mask) { return __popcll(mask); }

// The items of the input that are in a warp tile.
struct WarpTileItems {
  std::uint64_t first;
  unsigned count;  // At least 1. Only the last warp tile is not full.
  bool is_last;

  template <unsigned Size>
  [[nodiscard]] __device__ unsigned thread_count() const {
    return min(count - min(count, own_lane() * Size), Size);
  }

  template <unsigned Size>
  [[nodiscard]] __device__ ItemMask<Size> item_mask() const {
    return (ItemMask<Size>{1} << thread_count<Size>()) - 1;
  }
};

template <class T, unsigned Size>
struct ThreadItems {
  T items[Size];

  // A __syncwarp() must follow before any lane writes the warp tile.
  __device__ __forceinline__ explicit ThreadItems(const T* warp_tile) {
    constexpr unsigned aligned = Size & (0 - Size);
    using Packed = Pack<T, (aligned < pack_size<T> ? aligned : pack_size<T>)>;
    const auto* const packs = reinterpret_cast<const Packed*>(warp_tile + own_lane() * Size);
#pragma unroll
    for (unsigned first = 0; first < Size; first += Packed::size) {
      const Packed pack = packs[first / Packed::size];
#pragma unroll
      for (unsigned i = 0; i < Packed::size; ++i) items[first + i] = pack.values[i];
    }
  }

  __device__ __forceinline__ void write(ItemMask<Size> chosen, T* to) const {
    if (chosen == 0) return;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if ((chosen >> i & 1U) != 0) *to++ = items[i];
    }
  }
};

}  // namespace warpbook::detail
