// How a tile learns the total of the tiles before it.
//
// The usual look-back adds whatever has been published so far, so its grouping, and a float's
// rounding, depends on timing. Here the tiles are the leaves of a fixed tree with 32 children to a
// node. What comes before a tile is its earlier siblings, its parent's, and so on; the last tile
// under a node posts that node's total. No chain of waits is longer than the tree is high.
//
// A few hundred tiles all run at once, and each level would add a trip to L2 to their wait. So
// their tree is flat: a tile reads all the leaves before it, in groups of 32.
// A total covers only the last segment under its node, and a tile looks back no further than the
// tile in which its own first segment starts.
#pragma once

#include <cstdint>

#include "warpbook/detail/core/tile_status.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

inline constexpr unsigned look_back_tree_bits = 5;

// Seven reach the root of any grid's tree. Each costs shared memory, so only small types get more.
template <class T>
inline constexpr unsigned max_look_back_steps = sizeof(T) <= 8 ? 16 : 7;
template <class T>
inline constexpr unsigned max_flat_tiles = max_look_back_steps<T> * warp_threads;

inline constexpr unsigned look_back_pause = 300;  // In nanoseconds.

template <class T>
using LookBackNode = TileStatus<T, 16>;

// The nodes are stored level after level, from the tiles up. Only a complete one is ever posted.
constexpr std::uint64_t look_back_nodes(std::uint64_t tiles) {
  return tiles + tiles / (warp_threads - 1);
}

// Gives a whole warp the total of what its first `count` lanes hold, from 1 to Lanes of them.
template <unsigned Lanes, class T, class Op>
__device__ __forceinline__ T join_lanes(const T& own, unsigned count, Op op) {
  const T through = detail::scan_lanes<Lanes>(own, own_lane() < count ? own_lane() : 0, op);
  return detail::from_lane(through, count - 1);
}

// The tree as one tile sees it. Each step back covers earlier tiles than the one before. A whole
// warp calls each method.
template <class T>
struct LookBackTree {
  LookBackNode<T>* nodes;
  unsigned tiles;
  bool is_flat;
  unsigned tile;
  unsigned first_tile;  // Where the segment of this tile's first value starts.

  // A step reads the nodes from `first` up to `end`, among 32 siblings.
  struct Siblings {
    unsigned first;
    unsigned end;
    LookBackNode<T>* nodes;
  };

  [[nodiscard]] __device__ __forceinline__ Siblings siblings(unsigned step) const {
    const unsigned past = is_flat ? flat_end(step) : ancestor(tile, step);
    const unsigned end = is_flat && step > 0 ? warp_threads : past % warp_threads;
    return {end - width(step), end, nodes + (is_flat ? past : own_node(step)) - end};
  }

  // A bit for each step on the way back to there that has a node to read.
  [[nodiscard]] __device__ unsigned steps() const {
    return __ballot_sync(whole_warp, width(own_lane()) > 0);
  }

  // Waits for the nodes of such a step, and gives every lane their total.
  template <class Op>
  __device__ __forceinline__ T read(unsigned step, Op op) const {
    const auto [first, end, all] = siblings(step);
    T node{};
    if (own_lane() < end - first) node = all[first + own_lane()].template read<look_back_pause>();
    return detail::join_lanes<warp_threads>(node, end - first, op);
  }

  // Posts this tile's total, and that of each node which it ends. If a segment starts in this tile,
  // the earlier tiles add nothing to those.
  template <class Op>
  __device__ __forceinline__ void post(const T& total, bool has_head, Op op) const {
    post_with(total, has_head,
              [&](unsigned level, const T& own) { return op(read(level, op), own); });
  }

  // The same, where join(level, own) combines a node's earlier siblings into its total.
  template <class Join>
  __device__ __forceinline__ void post_with(T total, bool has_head, Join join) const {
#pragma unroll 1
    for (unsigned level = 0;; ++level) {
      if (own_lane() == 0) nodes[own_node(level)].post(total);
      if (is_flat || ancestor(tile, level) % warp_threads != warp_threads - 1) return;
      if (!has_head && width(level) > 0) total = join(level, total);
    }
  }

 private:
  // How many nodes a step reads.
  [[nodiscard]] __device__ unsigned width(unsigned step) const {
    if (is_flat) {
      if (step > tile / warp_threads) return 0;
      const unsigned begin = max((tile / warp_threads - step) * warp_threads, first_tile);
      return max(flat_end(step), begin) - begin;
    }
    if (look_back_tree_bits * step >= 32) return 0;
    const unsigned node = ancestor(tile, step);
    return min(node % warp_threads, node - ancestor(first_tile, step));
  }

  [[nodiscard]] __device__ unsigned flat_end(unsigned step) const {
    return min((tile / warp_threads - step + 1) * warp_threads, tile);
  }

  __device__ static unsigned ancestor(unsigned leaf, unsigned level) {
    return leaf >> (look_back_tree_bits * level);
  }

  [[nodiscard]] __device__ unsigned own_node(unsigned level) const {
    unsigned index = ancestor(tile, level);
#pragma unroll 1
    for (unsigned below = 0; below < level; ++below) index += ancestor(tiles, below);
    return index;
  }
};

// It is kept in registers, since a stage may draw anew before a slow thread is in finish().
struct LookedBack {
  unsigned tile;
  unsigned totals;  // How many of `earlier` it has.
};

// The whole block waits for what came before a tile, a warp for each step back. It leaves the
// steps' totals in `earlier`, in shared memory, the earliest first.
template <unsigned Warps, class T, class Op>
__device__ __forceinline__ LookedBack look_back_into(T* earlier, const LookBackTree<T>& tree,
                                                     Op op) {
  const unsigned steps = tree.steps();
#pragma unroll 1
  for (unsigned step = own_warp(); step < max_look_back_steps<T> && steps >> step != 0;
       step += Warps) {
    if ((steps >> step & 1U) == 0) continue;
    const T total = tree.read(step, op);
    if (own_lane() == 0) earlier[__popc(steps >> step) - 1] = total;
  }
  __syncthreads();
  return {tree.tile, static_cast<unsigned>(__popc(steps))};
}

}  // namespace warpbook::detail
