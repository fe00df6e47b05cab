// The totals of a column's chunks are the leaves of a tree with eight children to a node. Siblings
// are combined one after another, so a node's total is exactly its last running total.
//
// Each thread has a slot in shared memory. A node uses the slot of its last chunk, and ends up with
// the total of itself and its earlier siblings, as in the first half of Brent and Kung's scan.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/axis/copy.cuh"
#include "warpbook/detail/axis/tile.cuh"

namespace warpbook::detail::axis {

inline constexpr unsigned tree_bits = 3;
inline constexpr unsigned tree_arity = 1U << tree_bits;

constexpr unsigned tree_levels(std::uint64_t leaves) {
  unsigned levels = 0;
  for (std::uint64_t last = leaves - 1; last > 0; last >>= tree_bits) ++levels;
  return levels;
}

// How many siblings' totals a thread reads at once.
template <class Total>
inline constexpr unsigned sibling_batch = sizeof(Total) <= 8 ? tree_arity - 1 : 1;

template <class Total>
class ChunkTree {
 public:
  static constexpr unsigned max_levels = 3;  // For up to 512 threads.

  __device__ ChunkTree(Slot<Total>* slots, const Tiling& tiling, const Chunk& chunk)
      : own_(slots + threadIdx.x), tiling_(tiling), chunk_(chunk) {}

  // The whole block calls it, each thread with its chunk's total. A column's last chunk gets the
  // column's. Only with KeepsPrefixes may prefix() be called, after a barrier.
  template <bool KeepsPrefixes, class Op>
  __device__ __forceinline__ Total build(Total total, Op& op) const {
#pragma unroll 1
    for (unsigned span = 1; span < tiling_.chunks; span *= tree_arity) {
      if (((chunk_.index + 1) & (span - 1)) == 0) *own_ = {{total}};
      __syncthreads();
      const unsigned in_parent = chunk_.index & (span * tree_arity - 1);
      const bool ends_parent = chunk_.is_last || in_parent == span * tree_arity - 1;
      if (chunk_.count > 0 && ends_parent && in_parent >= span) {
        total = op(combine_siblings<KeepsPrefixes>(in_parent + 1 - span, span, op), total);
      }
    }
    return total;
  }

  // Whether the chunk's ancestor on this level has earlier siblings.
  [[nodiscard]] __device__ bool has_prefix(unsigned level) const {
    return (chunk_.index >> tree_bits * level) % tree_arity != 0;
  }

  // Their total.
  [[nodiscard]] __device__ Total prefix(unsigned level) const {
    return behind(chunk_.index % (1U << tree_bits * level) + 1).values[0];
  }

 private:
  [[nodiscard]] __device__ Slot<Total>& behind(unsigned chunks) const {
    return *(own_ - chunks * tiling_.columns);
  }

  // The first sibling's slot is `farthest` chunks behind, and each next one is `span` nearer.
  template <bool KeepsPrefixes, class Op>
  __device__ __forceinline__ Total combine_siblings(int farthest, int span, Op& op) const {
    constexpr int batch = sibling_batch<Total> > 1 ? sibling_batch<Total> - 1 : 1;
    Total total = behind(farthest).values[0];
#pragma unroll 1
    for (int next = farthest - span; next > 0; next -= batch * span) {
      Total siblings[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (next > i * span) siblings[i] = behind(next - i * span).values[0];
      }
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (next <= i * span) continue;
        total = op(total, siblings[i]);
        if (KeepsPrefixes) behind(next - i * span) = {{total}};
      }
    }
    return total;
  }

  Slot<Total>* own_;
  const Tiling& tiling_;
  Chunk chunk_;
};

}  // namespace warpbook::detail::axis
