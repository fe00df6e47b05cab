// What a tile in shared memory can hold, and which items of the input it covers.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"

namespace warpbook::detail {

template <class T>
inline constexpr bool is_tile_item =
    is_plain_data<T> && std::is_default_constructible_v<T> && sizeof(T) <= 128;

struct TileRange {
  std::uint64_t first;  // The index of its first item. Positions count from there.
  unsigned count;

  // The tile of this index, which is empty if it lies past the items.
  __device__ TileRange(std::uint64_t index, unsigned size, std::uint64_t items)
      : first(index * size),
        count(static_cast<unsigned>(min(items - min(first, items), std::uint64_t{size}))) {}

  // How many of the `size` positions from `position` on hold an item.
  [[nodiscard]] __device__ unsigned count_from(unsigned position, unsigned size) const {
    return min(count - min(position, count), size);
  }
};

}  // namespace warpbook::detail
