// How a tile of an axis scan learns the totals of the layers before it.
//
// Each column has a fixed tree of its layers' totals, which goes on where its ChunkTree ends. As in
// core/look_back.cuh, the last layer under a node posts that node's total. Here one thread reads a
// node's earlier siblings, since a tile has many columns.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/axis/chunk_tree.cuh"
#include "warpbook/detail/core/look_back.cuh"

namespace warpbook::detail {

// The nodes are stored level after level, with all the columns' side by side. No layer reads the
// last one's total, so the trees leave it out.
template <class Total>
class LayerTree {
 public:
  static constexpr std::uint64_t nodes(const axis::Tiling& tiling) {
    return nodes_below(axis::tree_levels(tiling.layers), tiling.layers) * all_columns(tiling);
  }

  __device__ LayerTree(LookBackNode<Total>* nodes, const axis::Tiling& tiling,
                       const axis::Tile& tile, unsigned column)
      : own_(nodes + tile.matrix(0) * tiling.shape.columns + tile.column(column)),
        tiling_(tiling),
        layer_(tile.layer()) {}

  [[nodiscard]] __device__ static unsigned earlier_siblings(unsigned layer, unsigned level) {
    return (layer >> axis::tree_bits * level) % axis::tree_arity;
  }

  // Waits for those siblings, of which there is at least one, and combines them in order.
  template <class Op>
  __device__ __forceinline__ Total read(unsigned level, Op& op) const {
    constexpr unsigned batch = axis::sibling_batch<Total>;
    const unsigned count = earlier_siblings(layer_, level);
    const std::uint64_t step = all_columns(tiling_);
    LookBackNode<Total>* const first = own_node(level) - count * step;
    Total total;
#pragma unroll 1
    for (unsigned done = 0; done < count; done += batch) {
      Total siblings[batch];
      for (;; __nanosleep(look_back_pause)) {
        unsigned arrived = 0;
#pragma unroll
        for (unsigned i = 0; i < batch; ++i) {
          arrived += first[min(done + i, count - 1) * step].try_read(siblings[i]) ? 1 : 0;
        }
        if (arrived == batch) break;
      }
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (done + i == 0) {
          total = siblings[i];
        } else if (done + i < count) {
          total = op(total, siblings[i]);
        }
      }
    }
    return total;
  }

  // Posts this layer's total, and that of each node which it ends.
  template <class Op>
  __device__ __forceinline__ void post(Total total, Op& op) const {
#pragma unroll 1
    for (unsigned level = 0;; ++level) {
      own_node(level)->post(total);
      if (earlier_siblings(layer_, level) != axis::tree_arity - 1) return;
      total = op(read(level, op), total);
    }
  }

 private:
  __host__ __device__ static constexpr std::uint64_t all_columns(const axis::Tiling& tiling) {
    return tiling.shape.count * tiling.shape.columns;
  }

  // Of one column's tree.
  template <class Count>
  __host__ __device__ static constexpr Count nodes_below(unsigned level, Count layers) {
    Count count = 0;
    for (Count nodes = layers - 1; level > 0; --level, nodes >>= axis::tree_bits) count += nodes;
    return count;
  }

  [[nodiscard]] __device__ LookBackNode<Total>* own_node(unsigned level) const {
    const auto below = nodes_below<unsigned>(level, tiling_.layers);
    return own_ + (below + (layer_ >> axis::tree_bits * level)) * all_columns(tiling_);
  }

  LookBackNode<Total>* own_;
  const axis::Tiling& tiling_;
  unsigned layer_;
};

}  // namespace warpbook::detail
