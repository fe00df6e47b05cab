// The two ways to say which values a filter keeps.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/select/thread.cuh"

namespace warpbook::detail {

template <class Predicate>
struct ByPredicate {
  static constexpr std::size_t flag_bytes = 0;
  using Flag = bool;

  Predicate predicate;

  [[nodiscard]] static Span span(std::uint64_t /*bound*/) { return {}; }
  __device__ void prefetch(std::uint64_t /*first*/, unsigned /*count*/) const {}
  __device__ void start_load(Flag* /*warp_tile*/, const WarpTileItems& /*items*/) const {}

  template <class T, unsigned Size>
  __device__ __forceinline__ ItemMask<Size> kept(const ThreadItems<T, Size>& own,
                                                 const Flag* /*warp_tile*/,
                                                 const WarpTileItems& items) const {
    Predicate passes = predicate;  // Its operator() need not be const.
    const unsigned count = items.thread_count<Size>();
    ItemMask<Size> mask = 0;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (i < count && passes(own.items[i])) mask |= ItemMask<Size>{1} << i;
    }
    return mask;
  }
};

template <class Flags>
struct ByFlags {
  static constexpr std::size_t flag_bytes = 1;
  // Bytes are copied as they are, which is faster than converting them.
  using Flag = std::conditional_t<std::is_integral_v<ValueOf<Flags>> && sizeof(ValueOf<Flags>) == 1,
                                  ValueOf<Flags>, bool>;

  Flags flags;

  [[nodiscard]] Span span(std::uint64_t bound) const { return detail::span_of(flags, bound); }

  __device__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(flags, first), count);
  }

  __device__ __forceinline__ void start_load(Flag* warp_tile, const WarpTileItems& items) const {
    detail::load_warp_tile<false>(warp_tile, detail::advanced(flags, items.first), items.count);
  }

  template <class T, unsigned Size>
  __device__ __forceinline__ ItemMask<Size> kept(const ThreadItems<T, Size>& /*own*/,
                                                 const Flag* warp_tile,
                                                 const WarpTileItems& items) const {
    return kept<Size>(warp_tile, items);
  }

  template <unsigned Size>
  __device__ __forceinline__ ItemMask<Size> kept(const Flag* warp_tile,
                                                 const WarpTileItems& items) const {
    const ThreadItems<std::uint8_t, Size> bytes(reinterpret_cast<const std::uint8_t*>(warp_tile));
    ItemMask<Size> mask = 0;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (bytes.items[i] != 0) mask |= ItemMask<Size>{1} << i;
    }
    return mask & items.item_mask<Size>();
  }
};

template <class Predicate>
ByPredicate<Predicate> by_predicate(Predicate predicate) {
  return {predicate};
}

template <class Flags>
ByFlags<ReadOnly<Flags>> by_flags(Flags flags) {
  return {flags};
}

}  // namespace warpbook::detail
