// What the earlier threads of a block add to a thread's values, in a scan of one tile.
//
// Each class has three steps, and the whole block takes them: the constructor scans a warp's
// threads, join_warps() scans the warps' totals, and scan() scans the thread's own values.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/scan/float_sums.cuh"

namespace warpbook::detail {

// Combines them into one total, for any operator.
template <unsigned Warps, class Total, class Op>
class CombinedPrefix {
 public:
  // `heads` has a bit for each lane with a head.
  __device__ __forceinline__ CombinedPrefix(const Total& own, unsigned heads, Op op)
      : op_(op), up_to_lane_(detail::scan_lanes(own, reach_within(heads), op)) {}

  // Of the last segment up to this lane.
  [[nodiscard]] __device__ Total up_to_lane() const { return up_to_lane_; }

  // Lane w gives the total of warp w, and gets that of the last segment up to it.
  __device__ __forceinline__ Total join_warps(const Total& of_warp, unsigned heads) {
    const unsigned reach = own_lane() < Warps ? reach_within(heads) : 0;
    up_to_warp_ = detail::scan_lanes<Warps>(of_warp, reach, op_);
    return up_to_warp_;
  }

  template <class Thread>
  __device__ __forceinline__ void scan(const Thread& thread, bool follows_head) {
    const Total before_warp = detail::from_lane(up_to_warp_, own_warp() - 1);
    const Total before_lane = detail::from_lane(up_to_lane_, own_lane() - 1);
    const bool has_before = threadIdx.x > 0 && !thread.starts_with_head();
    Total before = own_lane() == 0 ? before_warp : before_lane;
    if (has_before && own_warp() > 0 && own_lane() > 0 && !follows_head) {
      before = op_(before_warp, before_lane);
    }
    thread.scan(before, has_before);
  }

 private:
  Op op_;
  Total up_to_lane_;
  Total up_to_warp_;
};

// Keeps them apart, as float_sums.cuh explains.
template <unsigned Warps, class Total>
class SumPrefixes {
 public:
  template <class Op>
  __device__ __forceinline__ SumPrefixes(Total own, unsigned heads, Op /*op*/) {
    up_to_lane_ = scan_lanes<warp_threads>(own, heads, of_lanes_);
  }

  [[nodiscard]] __device__ Total up_to_lane() const { return up_to_lane_; }

  __device__ __forceinline__ Total join_warps(Total of_warp, unsigned heads) {
    return scan_lanes<Warps>(of_warp, heads, of_warps_);
  }

  template <class Thread>
  __device__ __forceinline__ void scan(const Thread& thread, bool follows_head) const {
    const LanePrefixes<Total> of_warps = detail::from_lane(of_warps_, own_warp());
    NestedPrefixes<Total, (Warps > lane_group_size ? 4 : 3)> prefixes{
        {of_lanes_.in_group, of_lanes_.of_groups,
         follows_head ? empty_sum<Total> : of_warps.in_group}};
    if constexpr (Warps > lane_group_size) {
      prefixes.near[3] = follows_head ? empty_sum<Total> : of_warps.of_groups;
    }
    thread.sum(prefixes);
  }

 private:
  template <unsigned Lanes>
  __device__ __forceinline__ static Total scan_lanes(Total own, unsigned heads,
                                                     LanePrefixes<Total>& prefixes) {
    const bool has_head = (heads >> own_lane() & 1U) != 0;
    prefixes = detail::sum_earlier_lanes<Lanes>(own, last_head_before(heads), has_head);
    return has_head ? own : prefixes.added_to(own);
  }

  LanePrefixes<Total> of_lanes_;
  LanePrefixes<Total> of_warps_;
  Total up_to_lane_;
};

template <unsigned Warps, class Total, class Op>
using TilePrefixes = std::conditional_t<sums_floats<Total, Op>, SumPrefixes<Warps, Total>,
                                        CombinedPrefix<Warps, Total, Op>>;

}  // namespace warpbook::detail
