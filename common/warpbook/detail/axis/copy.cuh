// A block copies a rectangle of values between an array and shared memory. It touches nothing
// between the rectangle's rows.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/axis/copy_plan.cuh"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/core/warp_tile_store.cuh"

namespace warpbook::detail::axis {

// How many Staged values in shared memory one access to such an array fills, or empties. A load may
// widen its values.
template <class Iterator, class Staged>
inline constexpr unsigned load_size =
    has_boundaries<Iterator> && is_packable<Staged> && sizeof(ValueOf<Iterator>) <= sizeof(Staged)
        ? pack_size<Staged>
        : 1;
template <class Iterator, class Staged>
inline constexpr unsigned store_size =
    std::is_same_v<ValueOf<Iterator>, Staged> ? load_size<Iterator, Staged> : 1;

// How many values past a multiple of Size the rectangle starts.
template <unsigned Size, class Iterator>
__device__ __forceinline__ unsigned shift_of([[maybe_unused]] Iterator array,
                                             [[maybe_unused]] const Rectangle& rectangle) {
  if constexpr (Size > 1) {
    return reinterpret_cast<std::uintptr_t>(array + rectangle.first) / sizeof(*array) % Size;
  } else {
    return 0;
  }
}

// One value in shared memory, aligned so that it moves in one access.
template <class T>
using Slot = Pack<T, 1>;

// `slots` has the shift of `array`. It ends with a barrier.
template <unsigned Threads, class Staged, class Iterator>
__device__ __forceinline__ void load(Slot<Staged>* slots, Iterator array,
                                     const Rectangle& rectangle) {
  using Value = ValueOf<Iterator>;
  constexpr unsigned size = load_size<Iterator, Staged>;
  constexpr bool is_async = size > 1 && std::is_same_v<Value, Staged>;
  const Iterator values = detail::advanced(array, rectangle.first);
  const CopyPlan<Threads, size> plan(rectangle, axis::shift_of<size>(array, rectangle));
  if constexpr (is_async) {
    plan.for_each_pack([&](const Place& place) {
      __pipeline_memcpy_async(slots + place.slot, values + place.offset, pack_bytes);
    });
  } else if constexpr (size > 1) {
    using Bits = PackBits<size * sizeof(Value)>;
    plan.template for_each_pack<(sizeof(Bits) <= 8 ? 9 : 5), Bits>(
        [&](const Place& place) { return *reinterpret_cast<const Bits*>(values + place.offset); },
        [&](const Place& place, const Bits& bits) {
          *reinterpret_cast<uint4*>(slots + place.slot) = detail::same_bits<uint4>(
              detail::converted<Staged>(detail::same_bits<Pack<Value, size>>(bits)));
        });
  }
  if constexpr (is_async && sizeof(Staged) >= 4) {
    plan.template for_each_single<1, Iterator>(
        [&](const Place& place) { return values + place.offset; },
        [&](const Place& place, Iterator value) {
          __pipeline_memcpy_async(slots + place.slot, value, sizeof(Staged));
        });
  } else {
    constexpr int batch = size > 1              ? 4
                          : sizeof(Value) <= 4  ? 17
                          : sizeof(Value) <= 16 ? 72 / sizeof(Value)
                                                : 1;
    plan.template for_each_single<batch, Value>(
        [&](const Place& place) { return detail::value_at(values, place.offset); },
        [&](const Place& place, const Value& value) {
          slots[place.slot] = {{detail::convert<Staged>(value)}};
        });
  }
  if constexpr (is_async) finish_copies();
  __syncthreads();
}

// `slots` may have any shift.
template <unsigned Threads, class Result, class Staged, class Iterator>
__device__ __forceinline__ void store(Iterator array, const Slot<Staged>* slots,
                                      const Rectangle& rectangle) {
  constexpr unsigned size = store_size<Iterator, Staged>;
  const Iterator results = detail::advanced(array, rectangle.first);
  // L2 is slow to write part of a 32-byte sector, so a warp's packs fill whole ones.
  constexpr unsigned sector = size > 1 ? 2 * size : 1;
  const CopyPlan<Threads, size, sector> plan(rectangle, axis::shift_of<sector>(array, rectangle));
  if constexpr (size > 1) {
    const auto store_with = [&](auto read) {
      plan.for_each_pack([&](const Place& place) {
        *reinterpret_cast<uint4*>(results + place.offset) = read(slots + place.slot);
      });
    };
    if (const unsigned shift = bytes_past_boundary(slots + plan.head(0)); shift == 0) {
      store_with([](const Slot<Staged>* from) { return *reinterpret_cast<const uint4*>(from); });
    } else {
      store_with([=](const Slot<Staged>* from) { return detail::load_shifted<size>(from, shift); });
    }
  }
  plan.template for_each_single<(size == 1 && sizeof(Staged) <= 8 ? 4 : 1), Slot<Staged>>(
      [&](const Place& place) { return slots[place.slot]; },
      [&](const Place& place, const Slot<Staged>& slot) {
        *detail::advanced(results, place.offset) = detail::convert<Result>(slot.values[0]);
      });
}

}  // namespace warpbook::detail::axis
