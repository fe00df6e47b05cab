// How a tile of a scan learns the total of the tiles before it.
//
// The usual look-back adds whatever has been published so far, so its grouping, and a float's
// rounding, depends on timing. Here the tiles are the leaves of a fixed tree with 32 children to a
// node. What comes before a tile is its earlier siblings, its parent's, and so on; the last tile
// under a node posts that node's total. No chain of waits is longer than the tree is high.
//
// A total covers only the last segment under its node, and says whether that starts there.
#pragma once

#include <cstdint>

#include "warpbook/detail/mailbox.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

inline constexpr unsigned scan_tree_bits = 5;
inline constexpr unsigned scan_tree_levels = 7;  // Enough for any grid.

// The nodes are stored level after level, from the tiles up. Only a complete one is ever posted.
constexpr std::uint64_t scan_tree_nodes(std::uint64_t tiles) {
  return tiles + tiles / (warp_threads - 1);
}

template <class T>
struct SegmentTotal {
  T value;
  bool has_head;
};

// The tree as one tile sees it. A whole warp calls post() or read_siblings().
template <class T>
struct ScanTree {
  Mailbox<T>* nodes;
  unsigned tiles;
  unsigned tile;
  unsigned first_tile;  // No later than where the segment of this tile's first value starts.

  // Whether that segment may start under an earlier node of this level.
  [[nodiscard]] __device__ bool reaches(unsigned level) const {
    return level < scan_tree_levels && ancestor(first_tile, level) < ancestor(tile, level);
  }

  // How many earlier children of the same parent may hold part of that segment.
  [[nodiscard]] __device__ unsigned siblings(unsigned level) const {
    const unsigned node = ancestor(tile, level);
    return min(node % warp_threads, node - ancestor(first_tile, level));
  }

  // Waits for those, of which there must be some, and gives every lane their total.
  template <class Op>
  __device__ __forceinline__ SegmentTotal<T> read_siblings(unsigned level, Op op) const {
    const unsigned count = siblings(level);
    const bool reads = own_lane() < count;
    T total{};
    bool has_head = false;
    if (reads) total = (own_node(level) - count)[own_lane()].read(has_head);
    const unsigned heads = __ballot_sync(whole_warp, has_head);
    total = detail::scan_lanes(total, reads ? reach_within(heads) : 0, op);
    return {detail::from_lane(total, count - 1), heads != 0};
  }

  // Posts this tile's total, and that of each node which it ends.
  template <class Op>
  __device__ __forceinline__ void post(SegmentTotal<T> total, Op op) const {
#pragma unroll 1
    for (unsigned level = 0;; ++level) {
      if (own_lane() == 0) own_node(level)->post(total.value, total.has_head);
      if (ancestor(tile, level) % warp_threads != warp_threads - 1) return;
      if (total.has_head || siblings(level) == 0) continue;
      const SegmentTotal<T> earlier = read_siblings(level, op);
      total.value = op(earlier.value, total.value);
      total.has_head = earlier.has_head;
    }
  }

 private:
  __device__ static unsigned ancestor(unsigned leaf, unsigned level) {
    return leaf >> (scan_tree_bits * level);
  }

  [[nodiscard]] __device__ Mailbox<T>* own_node(unsigned level) const {
    unsigned index = ancestor(tile, level);
#pragma unroll 1
    for (unsigned below = 0; below < level; ++below) index += ancestor(tiles, below);
    return nodes + index;
  }
};

}  // namespace warpbook::detail
