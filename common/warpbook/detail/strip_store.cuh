// A warp stores its strip, a stretch of consecutive values, from shared memory.
//
// Each function first calls finish(index, pack) on the pack of values that starts at that index.
#pragma once

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

template <class Iterator, class T, class Finish>
__device__ __forceinline__ void store_one(Iterator results, const T* shared, unsigned index,
                                          Finish& finish) {
  Pack<T, 1> one{{shared[index]}};
  finish(index, one);
  *detail::advanced(results, index) = one.values[0];
}

template <class T, class Finish>
__device__ __forceinline__ void store_in_packs(T* global, const T* shared, unsigned count,
                                               Finish& finish) {
  constexpr int size = pack_size<T>;
  const auto [head, tail] = detail::packed_part(global, count);
  const auto store = [&](unsigned first, uint4 bits) {
    auto pack = detail::same_bits<Pack<T>>(bits);
    finish(first, pack);
    *reinterpret_cast<uint4*>(global + first) = detail::same_bits<uint4>(pack);
  };
  const unsigned skew = reinterpret_cast<std::uintptr_t>(global + head) % 128 / sizeof(T);
  if (head == 0 && skew == 0) {
#pragma unroll 3
    for (unsigned first = own_lane() * size; first < tail; first += warp_threads * size) {
      store(first, *reinterpret_cast<const uint4*>(shared + first));
    }
  } else {
    // The lanes line up with cache lines, since L2 first fetches a sector that is written in part.
    if (own_lane() < head) detail::store_one(global, shared, own_lane(), finish);
#pragma unroll 3
    for (unsigned lined_up = head + own_lane() * size; lined_up < tail + skew;
         lined_up += warp_threads * size) {
      const unsigned first = lined_up - skew;
      if (lined_up >= head + skew) store(first, detail::load_shifted<size>(shared + first));
    }
  }
  if (tail + own_lane() < count) detail::store_one(global, shared, tail + own_lane(), finish);
}

// `shared` is aligned to 16 bytes, and has room for whole packs.
template <class Iterator, class T, class Finish>
__device__ __forceinline__ void store_strip(Iterator results, const T* shared, unsigned count,
                                            Finish finish) {
  if constexpr (has_boundaries<Iterator>) {
    detail::store_in_packs(results, shared, count, finish);
  } else {
    if constexpr (std::is_pointer_v<Iterator> && is_packable<T>) {
      const bool reaches_boundary = bytes_past_boundary(results) % sizeof(T) == 0;
      if (reaches_boundary) return detail::store_in_packs(results, shared, count, finish);
    }
#pragma unroll 4
    for (unsigned i = own_lane(); i < count; i += warp_threads) {
      detail::store_one(results, shared, i, finish);
    }
  }
}

}  // namespace warpbook::detail
