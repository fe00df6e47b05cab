// How a tile of a scan learns the total of the tiles before it.
//
// The usual look-back adds whatever has been published so far, so its grouping, and a float's
// rounding, depends on timing. Here the tiles are the leaves of a fixed tree with 32 children to a
// node. What comes before a tile is its earlier siblings, its parent's, and so on; the last tile
// under a node posts that node's total. No chain of waits is longer than the tree is high.
//
// A total covers only the last segment under its node.
#pragma once

#include <cstdint>

#include "warpbook/device/detail/mailbox.cuh"
#include "warpbook/device/detail/scan/lanes.cuh"

namespace warpbook::detail {

inline constexpr unsigned scan_tree_bits = 5;
inline constexpr unsigned scan_tree_levels = 7;  // Enough for any grid.

// The nodes are stored level after level, from the tiles up. Only a complete one is ever posted.
constexpr std::uint64_t scan_tree_nodes(std::uint64_t tiles) {
  return tiles + tiles / (warp_threads - 1);
}

// The tree as one tile sees it. A whole warp calls post() or read_siblings().
template <class T>
struct ScanTree {
  Mailbox<T>* nodes;
  unsigned tiles;
  unsigned tile;
  unsigned first_tile;  // Where the segment of this tile's first value starts.

  // Whether that segment starts under an earlier node of this level.
  [[nodiscard]] __device__ bool reaches(unsigned level) const {
    return level < scan_tree_levels && ancestor(first_tile, level) < ancestor(tile, level);
  }

  // How many earlier children of the same parent hold part of that segment.
  [[nodiscard]] __device__ unsigned siblings(unsigned level) const {
    const unsigned node = ancestor(tile, level);
    return min(node % warp_threads, node - ancestor(first_tile, level));
  }

  // Waits for those, of which there must be some, and gives every lane their total.
  template <class Op>
  __device__ __forceinline__ T read_siblings(unsigned level, Op op) const {
    const unsigned count = siblings(level);
    const unsigned lane = threadIdx.x % warp_threads;
    T total{};
    if (lane < count) total = (own_node(level) - count)[lane].read();
    return from_lane(scan_lanes(total, lane < count ? lane : 0, op), count - 1);
  }

  // Posts this tile's total, and that of each node which it ends. `has_head` says that a segment
  // starts in the tile.
  template <class Op>
  __device__ __forceinline__ void post(T total, bool has_head, Op op) const {
#pragma unroll 1
    for (unsigned level = 0;; ++level) {
      if (threadIdx.x % warp_threads == 0) own_node(level)->post(total);
      if (ancestor(tile, level) % warp_threads != warp_threads - 1) return;
      if (!has_head && siblings(level) > 0) total = op(read_siblings(level, op), total);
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
