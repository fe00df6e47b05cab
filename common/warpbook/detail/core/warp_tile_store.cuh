// A warp stores its warp tile, which is consecutive values, from shared memory.
//
// Each function first calls finish(pack, is_first) on the values that it is about to store. It then
// converts them to Result, which is their own type, or a 16-bit float if they are floats.
#pragma once

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

template <class Result, class T, unsigned Size>
__device__ __forceinline__ Pack<Result, Size> converted(const Pack<T, Size>& pack) {
  if constexpr (std::is_same_v<Result, T>) {
    return pack;
  } else {
    Pack<Result, Size> results;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) results.values[i] = detail::convert<Result>(pack.values[i]);
    return results;
  }
}

template <class Result, class Iterator, class T, class Finish>
__device__ __forceinline__ void store_one(Iterator result, const T* shared, bool is_first,
                                          Finish& finish) {
  Pack<T, 1> one{{*shared}};
  finish(one, is_first);
  *result = detail::convert<Result>(one.values[0]);
}

// Stores the values from `begin` up to `end`, Size for each lane at a time. Lane 0 starts `skew`
// values early.
template <int Size, int ItemsPerThread, class Iterator, class T, class Store>
__device__ __forceinline__ void store_striped(Iterator results, const T* shared, int begin, int end,
                                              int skew, Store store) {
  constexpr int warp_stride = warp_threads * Size;
  const int mine = begin + static_cast<int>(own_lane()) * Size - skew;
  if (mine >= begin && mine < end) store(detail::advanced(results, mine), shared + mine, mine == 0);
  int next = mine + warp_stride;
#pragma unroll 1
  for (; next + (ItemsPerThread - 1) * warp_stride < end; next += ItemsPerThread * warp_stride) {
    const Iterator to = detail::advanced(results, next);
#pragma unroll
    for (int i = 0; i < ItemsPerThread * warp_stride; i += warp_stride) {
      store(detail::advanced(to, i), shared + next + i, false);
    }
  }
#pragma unroll 1
  for (; ItemsPerThread > 1 && next < end; next += warp_stride) {
    store(detail::advanced(results, next), shared + next, false);
  }
}

// In aligned packs, to which the values are shifted if need be. A warp's stores line up with cache
// lines, since L2 first fetches a sector that is written in part.
template <class Result, class T, class Finish>
__device__ __forceinline__ void store_in_packs(Result* global, const T* shared, unsigned count,
                                               Finish& finish) {
  constexpr unsigned size = pack_size<T>;
  using Stored = PackBits<size * sizeof(Result)>;
  const auto [head, tail] = detail::packed_range(global, count);
  const int skew = reinterpret_cast<std::uintptr_t>(global + head) % 128 / sizeof(Result);
  const auto store_with = [&, begin = head, end = tail](auto load) {
    detail::store_striped<size, 2>(global, shared, begin, end, skew,
                                   [&](Result* to, const T* from, bool is_first) {
                                     auto pack = detail::same_bits<Pack<T>>(load(from));
                                     finish(pack, is_first);
                                     *reinterpret_cast<Stored*>(to) =
                                         detail::same_bits<Stored>(detail::converted<Result>(pack));
                                   });
  };
  const unsigned shift = head * unsigned{sizeof(T)} % pack_bytes;
  if (shift == 0) {
    store_with([](const T* from) { return *reinterpret_cast<const uint4*>(from); });
  } else {
    store_with([shift](const T* from) { return detail::load_shifted<size>(from, shift); });
  }
  const unsigned edge = own_lane() < head ? own_lane() : tail + own_lane() - head;
  if (edge < count) detail::store_one<Result>(global + edge, shared + edge, edge == 0, finish);
}

struct AlreadyFinished {
  template <class Values>
  __device__ void operator()(Values& /*pack*/, bool /*is_first*/) const {}
};

// `shared` is aligned to 16 bytes, and holds whole packs.
template <class Result = void, class Iterator, class T, class Finish = AlreadyFinished>
__device__ __forceinline__ void store_warp_tile(Iterator results, const T* shared, unsigned count,
                                                Finish finish = {}) {
  using To = std::conditional_t<std::is_void_v<Result>, T, Result>;
  bool is_stored = false;
  if constexpr (std::is_same_v<Iterator, To*> && is_packable<T>) {
    is_stored = has_boundaries<Iterator> || bytes_past_boundary(results) % sizeof(T) == 0;
    if (is_stored) detail::store_in_packs(results, shared, count, finish);
  }
  if (is_stored) return;
  detail::store_striped<1, sizeof(T) <= 8 ? 4 : 1>(
      results, shared, 0, count, 0, [&](Iterator to, const T* from, bool is_first) {
        detail::store_one<To>(to, from, is_first, finish);
      });
}

}  // namespace warpbook::detail
