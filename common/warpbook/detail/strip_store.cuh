// A warp stores its strip, a stretch of consecutive values, from shared memory.
//
// Each function first calls finish(pack, is_first) on the values that it is about to store. It
// then converts them to Result, which is their own type, or a 16-bit float if they are floats.
#pragma once

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/convert.cuh"
#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/warp.cuh"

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

// Stores Size values for each lane, a row of lanes at a time, from `begin` up to `end`. The rows
// start `skew` values early.
template <int Size, int Rows, class Iterator, class T, class Store>
__device__ __forceinline__ void store_rows(Iterator results, const T* shared, int begin, int end,
                                           int skew, Store store) {
  constexpr int row_size = warp_threads * Size;
  const int mine = begin + static_cast<int>(own_lane()) * Size - skew;
  if (mine >= begin && mine < end) store(detail::advanced(results, mine), shared + mine, mine == 0);
  int next = mine + row_size;
#pragma unroll 1
  for (; next + (Rows - 1) * row_size < end; next += Rows * row_size) {
    const Iterator to = detail::advanced(results, next);
#pragma unroll
    for (int i = 0; i < Rows * row_size; i += row_size) {
      store(detail::advanced(to, i), shared + next + i, false);
    }
  }
#pragma unroll 1
  for (; Rows > 1 && next < end; next += row_size) {
    store(detail::advanced(results, next), shared + next, false);
  }
}

// In aligned packs, to which the values are shifted if need be. The rows line up with cache lines,
// since L2 first fetches a sector that is written in part.
template <class Result, class T, class Finish>
__device__ __forceinline__ void store_in_packs(Result* global, const T* shared, unsigned count,
                                               Finish& finish) {
  constexpr unsigned size = pack_size<T>;
  using Stored = PackBits<size * sizeof(Result)>;
  const auto [head, tail] = detail::packed_part(global, count);
  const int skew = reinterpret_cast<std::uintptr_t>(global + head) % 128 / sizeof(Result);
  const auto store_with = [&, begin = head, end = tail](auto load) {
    detail::store_rows<size, 2>(global, shared, begin, end, skew,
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

// `shared` is aligned to 16 bytes, and has room for whole packs.
template <class Result = void, class Iterator, class T, class Finish = AlreadyFinished>
__device__ __forceinline__ void store_strip(Iterator results, const T* shared, unsigned count,
                                            Finish finish = {}) {
  using To = std::conditional_t<std::is_void_v<Result>, T, Result>;
  bool is_stored = false;
  if constexpr (std::is_same_v<Iterator, To*> && is_packable<T>) {
    is_stored = has_boundaries<Iterator> || bytes_past_boundary(results) % sizeof(T) == 0;
    if (is_stored) detail::store_in_packs(results, shared, count, finish);
  }
  if (is_stored) return;
  detail::store_rows<1, sizeof(T) <= 8 ? 4 : 1>(results, shared, 0, count, 0,
                                                [&](Iterator to, const T* from, bool is_first) {
                                                  detail::store_one<To>(to, from, is_first, finish);
                                                });
}

}  // namespace warpbook::detail
