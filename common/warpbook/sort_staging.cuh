// The extra scratch of a sort that reads an iterator, or leaves out the sorted keys.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/scratch.h"

namespace warpbook {

// For one such array of T. `items` is the count, or the segments' item_bound().
template <class T>
constexpr std::size_t sort_staging_bytes(std::uint64_t items) {
  return std::min(items, detail::max_items) * sizeof(T) + detail::line_bytes;
}

}  // namespace warpbook
