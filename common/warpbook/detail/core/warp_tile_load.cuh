// A warp loads its warp tile, which is consecutive values, into shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

// Starts to copy `count` values, in units of `Size`. From sm_80 on they pass through no register,
// so all are in flight at once.
template <unsigned Size, class T>
__device__ __forceinline__ void start_copy(T* shared, const T* global, unsigned count) {
  constexpr unsigned items_per_thread = Size == pack_size<T> ? 3 : 6;
  constexpr unsigned warp_stride = warp_threads * Size;
  shared += own_lane() * Size;
  global += own_lane() * Size;
#pragma unroll 1
  for (int left = count - own_lane() * Size; left > 0; left -= items_per_thread * warp_stride) {
#pragma unroll
    for (int i = 0; i < int{items_per_thread * warp_stride}; i += warp_stride) {
      if (i < left) __pipeline_memcpy_async(shared + i, global + i, Size * sizeof(T));
    }
    shared += items_per_thread * warp_stride;
    global += items_per_thread * warp_stride;
  }
}

__device__ inline void finish_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

// Through registers, one value for each lane at a time.
template <class Iterator, class To>
__device__ __forceinline__ void load_singly(To* shared, Iterator values, unsigned count) {
  using T = ValueOf<Iterator>;
  constexpr int items_per_thread = sizeof(T) <= 4 ? 18 : sizeof(T) <= 8 ? 9 : 1;
  const auto load_items = [&](unsigned mine, auto exists) {
    T loaded[items_per_thread]{};
    const Iterator own_values = detail::advanced(values, mine);
#pragma unroll
    for (int item = 0; item < items_per_thread; ++item) {
      if (exists(item)) loaded[item] = detail::value_at(own_values, item * warp_threads);
    }
#pragma unroll
    for (int item = 0; item < items_per_thread; ++item) {
      if (exists(item)) (shared + mine)[item * warp_threads] = detail::convert<To>(loaded[item]);
    }
  };
  unsigned mine = own_lane();
  // With no test between them, an iterator's loads are all issued before the first is used.
#pragma unroll 1
  for (; mine + (items_per_thread - 1) * warp_threads < count;
       mine += items_per_thread * warp_threads) {
    load_items(mine, [](int) { return true; });
  }
  if (items_per_thread > 1 && mine < count) {
    const int left = count - mine;
    load_items(mine, [=](int item) { return item * warp_threads < left; });
  }
}

// Copies the whole packs to the end of the warp tile, then shifts and widens them into their
// positions. A value never lies before its own position, so none is overwritten unread.
template <class T, class To>
__device__ __forceinline__ void load_and_widen(To* shared, const T* global, unsigned count) {
  constexpr unsigned size = pack_size<To>;
  const auto round_up = [](unsigned index) { return (index + size - 1) / size * size; };
  const auto [head, tail] = detail::packed_range(global, count);
  T* const copies = reinterpret_cast<T*>(shared + round_up(count)) - tail;
  detail::start_copy<pack_size<T>>(copies + head, global + head, tail - head);

  // Fewer than 32 values are left at each end.
  const unsigned begin = min(round_up(head), count);
  const unsigned end = max(tail / size * size, begin);
  const unsigned edges[] = {own_lane() < begin ? own_lane() : count, end + own_lane()};
  T edge_values[2]{};
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    if (edges[i] < count) edge_values[i] = global[edges[i]];
  }
  finish_copies();
  __syncwarp();

  using Loaded = PackBits<size * sizeof(T)>;
  const unsigned shift = bytes_past_boundary(global) % sizeof(Loaded);
  constexpr unsigned items_per_thread = 3;
  constexpr unsigned warp_stride = warp_threads * size;
#pragma unroll 1
  for (unsigned first = begin; first < end; first += items_per_thread * warp_stride) {
    const unsigned mine = first + own_lane() * size;
    Loaded loaded[items_per_thread];
#pragma unroll
    for (unsigned item = 0; item < items_per_thread; ++item) {
      const unsigned position = mine + item * warp_stride;
      if (position >= end) continue;
      loaded[item] = shift == 0 ? *reinterpret_cast<const Loaded*>(copies + position)
                                : detail::load_shifted<size>(copies + position, shift);
    }
    __syncwarp();
#pragma unroll
    for (unsigned item = 0; item < items_per_thread; ++item) {
      const unsigned position = mine + item * warp_stride;
      if (position >= end) continue;
      const auto narrow = detail::same_bits<Pack<T, size>>(loaded[item]);
      Pack<To> wide;
#pragma unroll
      for (unsigned i = 0; i < size; ++i) wide.values[i] = detail::convert<To>(narrow.values[i]);
      *reinterpret_cast<uint4*>(shared + position) = detail::same_bits<uint4>(wide);
    }
  }
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    if (edges[i] < count) shared[edges[i]] = detail::convert<To>(edge_values[i]);
  }
}

// Whether it could copy them as they are.
template <bool Waits, class T>
__device__ __forceinline__ bool load_unchanged(T* shared, const T* global, unsigned count) {
  constexpr bool can_go_singly = sizeof(T) >= 4 && alignof(T) == sizeof(T);
  const unsigned packed = bytes_past_boundary(global) == 0 ? count - count % pack_size<T> : 0;
  if (!can_go_singly && packed < count) return false;
  detail::start_copy<pack_size<T>>(shared, global, packed);
  if constexpr (can_go_singly) {
    if (packed < count) detail::start_copy<1>(shared + packed, global + packed, count - packed);
  }
  if constexpr (Waits) finish_copies();
  return true;
}

// `shared` is aligned to 16 bytes, and holds whole packs. Any lane may read it afterwards. Unless
// it Waits, the values may still be on their way until wait_for_warp_tiles().
template <bool Waits = true, class Iterator, class To>
__device__ __forceinline__ void load_warp_tile(To* shared, Iterator values, unsigned count) {
  using T = ValueOf<Iterator>;
  bool is_loaded = false;
  if constexpr (std::is_pointer_v<Iterator> && is_packable<T> && std::is_same_v<T, To>) {
    is_loaded = detail::load_unchanged<Waits>(shared, values, count);
  }
  // A pack holds only two 8-byte values, so widening those by packs gains nothing.
  if constexpr (has_boundaries<Iterator> && is_packable<To> && sizeof(To) >= sizeof(T) &&
                sizeof(To) < 8) {
    if (!is_loaded) detail::load_and_widen(shared, values, count);
  } else {
    if (!is_loaded) detail::load_singly(shared, values, count);
  }
  __syncwarp();
}

__device__ inline void wait_for_warp_tiles() {
  finish_copies();
  __syncwarp();
}

}  // namespace warpbook::detail
