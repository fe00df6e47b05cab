// Where each region of a top-k's scratch lies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/top_k/method.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace warpbook::detail::top_k {

struct ScratchLayout {
  ScratchRegion tree;
  ScratchRegion lists;  // The rest is for a large k.
  ScratchRegion ordered;
  ScratchRegion sorted_ordered;
  ScratchRegion order;
  ScratchRegion sort;

  // With enough to reach the first cache line.
  [[nodiscard]] constexpr std::size_t bytes() const { return sort.end() + line_bytes; }
};

template <class Policy, class Key, class Segments>
constexpr ScratchLayout scratch_layout(const Segments& segments, std::uint64_t k) {
  Shape shape = top_k::shape_of(segments);
  shape.items = std::min(shape.items, max_items);
  shape.row_length = std::min(shape.row_length, max_items);
  const Method method = method_for<Policy>(shape, k);
  std::size_t tree_bytes = 0;
  if (method != Method::sort_all &&
      shape.longest() > Policy::most_scanned_per_thread * warp_threads) {
    tree_bytes = shape.items * sizeof(Key) / 15 + (max_levels + 1) * line_bytes;
  }

  std::uint64_t candidates = 0;
  std::uint64_t list_slots = 0;
  std::size_t sort_bytes = 0;
  if (method == Method::sort_all) {
    candidates = shape.items;
    sort_bytes = segmented_sort_scratch_bytes<Key, std::int64_t>(segments);
  } else if (method == Method::sort_candidates) {
    const Quota quota = quota_for<Policy>(k, max_threads);
    candidates = shape.segments * quota.capacity;
    list_slots = 2 * shape.segments * quota.list_size();
    sort_bytes =
        segmented_sort_scratch_bytes<Key, std::int64_t>(EqualRows(shape.segments, quota.capacity));
  }

  ScratchLayout layout{};
  layout.tree = {0, tree_bytes};
  layout.lists = layout.tree.then(list_slots * sizeof(std::int64_t));
  layout.ordered = layout.lists.then(candidates * sizeof(Key));
  layout.sorted_ordered = layout.ordered.then(candidates * sizeof(Key));
  layout.order = layout.sorted_ordered.then(candidates * sizeof(std::int64_t));
  layout.sort = layout.order.then(sort_bytes);
  return layout;
}

}  // namespace warpbook::detail::top_k
