// What the earlier tiles add to a tile's first segment.
//
// Each class posts a tile's total, looks back into shared memory, and is constructed from what it
// found there. It then completes a warp tile's values as they are stored.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "warpbook/detail/core/look_back.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/scan/float_sums.cuh"

namespace warpbook::detail {

// One total, for any operator.
template <class Total, class Op>
class CombinedCarry {
 public:
  __device__ __forceinline__ static void post(const LookBackTree<Total>& tree, const Total& total,
                                              bool has_head, Op op) {
    tree.post(total, has_head, op);
  }

  template <unsigned Warps>
  __device__ __forceinline__ static LookedBack look_back(Total* shared,
                                                         const LookBackTree<Total>& tree, Op op) {
    return detail::look_back_into<Warps>(shared, tree, op);
  }

  // The first result of an exclusive scan's tile is the carry alone.
  __device__ __forceinline__ CombinedCarry(const Total* shared, const LookedBack& found,
                                           bool /*is_flat*/, bool replaces_first, Op op)
      : op_(op), applies_(found.totals > 0), replaces_first_(replaces_first) {
    if (!applies_) return;
    const Total earlier = shared[min(own_lane(), found.totals - 1)];
    before_ = detail::join_lanes<max_look_back_steps<Total>>(earlier, found.totals, op_);
  }

  __device__ void stop() { applies_ = false; }

  template <unsigned Size>
  __device__ __forceinline__ void operator()(Pack<Total, Size>& pack, bool is_first) {
    if (!applies_) return;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (i == 0 && is_first && replaces_first_) {
        pack.values[i] = before_;
      } else {
        pack.values[i] = op_(before_, pack.values[i]);
      }
    }
  }

 private:
  Total before_{};
  Op op_;
  bool applies_;
  bool replaces_first_;
};

// Two prefixes for each level of the tree, as float_sums.cuh explains. In a flat tree, each 32
// tiles are a group, and every tile adds up the earlier groups for itself.
template <class Total>
class SumCarry {
  static constexpr unsigned max_steps = max_look_back_steps<Total>;
  static constexpr unsigned near_steps = 3;

 public:
  template <class Op>
  __device__ __forceinline__ static void post(const LookBackTree<Total>& tree, Total total,
                                              bool has_head, Op /*op*/) {
    tree.post_with(total, has_head, [&](unsigned level, Total own) {
      return prefixes_of(tree, level).added_to(own);
    });
  }

  // Leaves each step's LanePrefixes, the nearest first. It counts the steps with no nodes too.
  template <unsigned Warps, class Op>
  __device__ __forceinline__ static LookedBack look_back(Total* shared,
                                                         const LookBackTree<Total>& tree,
                                                         Op /*op*/) {
    const unsigned steps = warp_threads - __clz(tree.steps());
#pragma unroll 1
    for (unsigned step = own_warp(); step < steps; step += Warps) {
      const LanePrefixes<Total> prefixes = prefixes_of(tree, step);
      if (own_lane() == 0) {
        const unsigned pair = 2 * step;
        shared[pair] = prefixes.in_group;
        shared[pair + 1] = prefixes.of_groups;
      }
    }
    __syncthreads();
    return {tree.tile, steps};
  }

  template <class Op>
  __device__ __forceinline__ SumCarry(const Total* shared, const LookedBack& found, bool is_flat,
                                      bool /*replaces_first*/, Op /*op*/)
      : applies_(found.totals > 0) {
    const unsigned levels = is_flat ? min(found.totals, 1U) : found.totals;
#pragma unroll
    for (unsigned i = 0; i < 2 * near_steps; ++i) {
      prefixes_.near[i] = i < 2 * levels ? shared[i] : empty_sum<Total>;
    }
    prefixes_.far = shared + 2 * near_steps;
    prefixes_.far_count = 2 * (levels - min(levels, near_steps));
    if (levels == found.totals) return;

    const unsigned group = found.tile / warp_threads;
    const unsigned pair = 2 * min(group - own_lane(), found.totals - 1);
    const LanePrefixes<Total> of_groups =
        detail::from_lane(detail::sum_earlier_lanes<max_steps>(shared[pair + 1] + shared[pair],
                                                               group + 1 - found.totals),
                          group);
    prefixes_.near[2] = of_groups.in_group;
    prefixes_.near[3] = of_groups.of_groups;
  }

  __device__ void stop() { applies_ = false; }

  template <unsigned Size>
  __device__ __forceinline__ void operator()(Pack<Total, Size>& pack, bool /*is_first*/) const {
    if (applies_) prefixes_.add_to(pack.values);
  }

 private:
  // Those of the node after a step's siblings. If there is none, they add up to the siblings'
  // total.
  __device__ __forceinline__ static LanePrefixes<Total> prefixes_of(const LookBackTree<Total>& tree,
                                                                    unsigned step) {
    const auto [first, end, nodes] = tree.siblings(step);
    Total own = empty_sum<Total>;
    if (own_lane() >= first && own_lane() < end) {
      own = nodes[own_lane()].template read<look_back_pause>();
    }
    LanePrefixes<Total> prefixes = detail::sum_earlier_lanes(own, 0);
    prefixes.in_group += own;
    return detail::from_lane(prefixes, min(end, warp_threads - 1));
  }

  NestedPrefixes<Total, 2 * near_steps> prefixes_;
  bool applies_;
};

template <class Total, class Op>
using Carry = std::conditional_t<sums_floats<Total, Op>, SumCarry<Total>, CombinedCarry<Total, Op>>;

}  // namespace warpbook::detail
