// A small segmented reduction, as a Work for core/by_segment.cuh. Each thread takes every n-th
// value of its segment, so the operator must commute.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/by_segment.cuh"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::segmented_reduce {

template <class Result, class Input, class Output, class Op, class Total>
struct ReduceSegment {
  static constexpr unsigned items_per_thread = 16;

  Input values;
  Output results;
  Op op;
  Total identity;

  __device__ __forceinline__ void take(const Segment& segment, const SegmentGroup& group) const {
    const Input first = detail::advanced(values, segment.begin);
    if (group.is_block) detail::prefetch_to_l2(first, segment.length);
    Total total = join_lanes<warp_threads>(share_of(first, segment.length, group));
    if (group.is_block) {
      __shared__ Total of_warps[segment_warps];
      __syncthreads();
      if (own_lane() == 0) of_warps[own_warp()] = total;
      __syncthreads();
      total = join_lanes<segment_warps>(of_warps[own_lane() % segment_warps]);
    }
    if (group.warp() == 0 && own_lane() == 0) {
      *detail::advanced(results, segment.index) = detail::convert<Result>(total);
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Total share_of(Input first, unsigned length,
                                                          const SegmentGroup& group) const {
    constexpr unsigned chunk = items_per_thread * warp_threads;
    Total total = identity;
#pragma unroll 1
    for (unsigned done = group.warp() * chunk; done < length; done += group.warps() * chunk) {
      ValueOf<Input> loaded[items_per_thread];
      detail::load_striped(detail::advanced(first, done), length - done, loaded);
      Total of_chunk = identity;
#pragma unroll
      for (unsigned item = 0; item < items_per_thread; ++item) {
        const bool exists = item * warp_threads + own_lane() < length - done;
        of_chunk = op(of_chunk, exists ? detail::convert<Total>(loaded[item]) : identity);
      }
      total = op(total, of_chunk);
    }
    return total;
  }

  template <unsigned Lanes>
  [[nodiscard]] __device__ __forceinline__ Total join_lanes(Total total) const {
#pragma unroll
    for (unsigned step = 1; step < Lanes; step *= 2) {
      total = op(total, from_lane(total, own_lane() ^ step));
    }
    return total;
  }
};

}  // namespace warpbook::detail::segmented_reduce
