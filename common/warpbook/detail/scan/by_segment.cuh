// A scan of few ragged items, as a Work for core/by_segment.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/by_segment.cuh"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/scan/float_sums.cuh"
#include "warpbook/detail/scan/maybe_total.cuh"

namespace warpbook::detail {

template <class Result, class Input, class Output, class Op, class Total>
struct ScanSegment {
  // Odd, so that the threads' items start in different banks.
  static constexpr unsigned items_per_thread = 9;

  Input values;
  Output results;
  Op op;
  MaybeTotal<Total> initial;  // Of an exclusive scan.

  // Each warp of the group takes a chunk at a time.
  __device__ __forceinline__ void take(const Segment& segment, const SegmentGroup& group) {
    if (group.is_block) {
      detail::prefetch_to_l2(detail::advanced(values, segment.begin), segment.length);
    }
    MaybeTotal<Total> so_far = initial;
#pragma unroll 1
    for (unsigned done = 0; done < segment.length; done += group.warps() * chunk_size) {
      const unsigned offset = min(done + group.warp() * chunk_size, segment.length);
      const unsigned count = min(segment.length - offset, chunk_size);
      Total own{};
      if (count > 0) {
        load_chunk(segment.begin + offset, count);
        own = total_of_thread(count);
      }
      if constexpr (sums_floats<Total, Op>) {
        sum_chunks(own, count, group, so_far);
      } else {
        const Total up_to_thread = detail::scan_lanes(own, has(0, count) ? own_lane() : 0, op);
        const MaybeTotal<Total> before =
            join_chunks(up_to_thread, segment.length - done, group, so_far);
        if (count > 0) scan_items(count, up_to_thread, before);
      }
      if (count > 0) store_chunk(segment.begin + offset, count);
    }
  }

 private:
  static constexpr unsigned chunk_size = items_per_thread * warp_threads;

  // As bytes, since a Total may have a constructor.
  template <unsigned Count>
  __device__ static Total* shared_totals() {
    __shared__ alignas(Total) char bytes[Count * sizeof(Total)];
    return reinterpret_cast<Total*>(bytes);
  }
  __device__ static Total* chunk() {
    return shared_totals<segment_warps * chunk_size>() + own_warp() * chunk_size;
  }
  __device__ static bool has(unsigned item, unsigned count) {
    return own_lane() * items_per_thread + item < count;
  }

  __device__ __forceinline__ void load_chunk(unsigned first, unsigned count) const {
    ValueOf<Input> loaded[items_per_thread];
    detail::load_striped(detail::advanced(values, first), count, loaded);
#pragma unroll
    for (unsigned item = 0; item < items_per_thread; ++item) {
      chunk()[item * warp_threads + own_lane()] = detail::convert<Total>(loaded[item]);
    }
    __syncwarp();
  }

  __device__ __forceinline__ Total total_of_thread(unsigned count) {
    const Total* const own = chunk() + own_lane() * items_per_thread;
    Total total = own[0];
#pragma unroll
    for (unsigned item = 1; item < items_per_thread; ++item) {
      const Total value = own[item];
      if (has(item, count)) total = op(total, value);
    }
    return total;
  }

  // Lane w gets the total of warp w's chunk.
  __device__ __forceinline__ static Total total_of_each_warp(const Total& of_chunk) {
    Total* const of_warps = shared_totals<segment_warps>();
    __syncthreads();
    if (own_lane() == 0) of_warps[own_warp()] = of_chunk;
    __syncthreads();
    return of_warps[own_lane() % segment_warps];
  }

  // Scans the group's chunks as float_sums.cuh explains, and adds them to `so_far`. Only the last
  // chunks are not full, and what lies past their end is added to no result.
  __device__ __forceinline__ void sum_chunks(Total own, unsigned count, const SegmentGroup& group,
                                             MaybeTotal<Total>& so_far) {
    const LanePrefixes<Total> of_lanes = detail::sum_earlier_lanes(own, 0);
    Total total = detail::from_lane(of_lanes.added_to(own), warp_threads - 1);
    LanePrefixes<Total> of_warps{empty_sum<Total>, empty_sum<Total>};
    if (group.is_block) {
      total = total_of_each_warp(total);
      of_warps = detail::sum_earlier_lanes<segment_warps>(total, 0);
      total = detail::from_lane(of_warps.added_to(total), segment_warps - 1);
      of_warps = detail::from_lane(of_warps, own_warp());
    }
    const Total before = so_far.exists ? so_far.value : empty_sum<Total>;
    so_far = {before + total, true};
    if (count == 0) return;

    Total* const items = chunk() + own_lane() * items_per_thread;
    Total sum = empty_sum<Total>;
#pragma unroll
    for (unsigned item = 0; item < items_per_thread; ++item) {
      const Total previous = sum;
      sum += items[item];
      items[item] = before + of_warps.added_to(of_lanes.added_to(initial.exists ? previous : sum));
    }
    __syncwarp();
  }

  // Returns the total before this warp's chunk. If the segment has more items `left` than the
  // group's chunks hold, it also adds those chunks to `so_far`.
  __device__ __forceinline__ MaybeTotal<Total> join_chunks(const Total& up_to_thread, unsigned left,
                                                           const SegmentGroup& group,
                                                           MaybeTotal<Total>& so_far) {
    Total of_chunks = detail::from_lane(up_to_thread, warp_threads - 1);
    MaybeTotal<Total> before = so_far;
    if (group.is_block) {
      const bool is_needed = own_lane() < segment_warps && (own_lane() + 1) * chunk_size < left;
      of_chunks = detail::scan_lanes<segment_warps>(total_of_each_warp(of_chunks),
                                                    is_needed ? own_lane() : 0, op);
      const Total earlier = detail::from_lane(of_chunks, own_warp() - 1);
      if (own_warp() > 0 && own_warp() * chunk_size < left) {
        before = {so_far.then(earlier, op), true};
      }
      of_chunks = detail::from_lane(of_chunks, segment_warps - 1);
    }
    if (group.warps() * chunk_size < left) so_far = {so_far.then(of_chunks, op), true};
    return before;
  }

  __device__ __forceinline__ void scan_items(unsigned count, const Total& up_to_thread,
                                             MaybeTotal<Total> before) {
    const Total of_earlier_lanes = detail::from_lane(up_to_thread, own_lane() - 1);
    if (own_lane() > 0 && has(0, count)) before = {before.then(of_earlier_lanes, op), true};
    Total* const own = chunk() + own_lane() * items_per_thread;
#pragma unroll
    for (unsigned item = 0; item < items_per_thread; ++item) {
      Total total = own[item];
      if (has(item, count)) total = before.then(total, op);
      own[item] = initial.exists ? before.value : total;
      before = {total, true};
    }
    __syncwarp();
  }

  __device__ __forceinline__ void store_chunk(unsigned first, unsigned count) const {
    const Output to = detail::advanced(results, first + own_lane());
#pragma unroll
    for (unsigned item = 0; item < items_per_thread; ++item) {
      const unsigned position = item * warp_threads + own_lane();
      const Total total = chunk()[position];
      if (position < count) {
        *detail::advanced(to, item * warp_threads) = detail::convert<Result>(total);
      }
    }
    __syncwarp();
  }
};

template <class Total>
inline constexpr bool can_scan_by_segment = sizeof(Total) <= 8;

// One block may have to take the longest segment alone.
template <class Policy, class Total, class Segments>
bool suits_scan_by_segment(const Segments& segments) {
  static_assert(Policy::most_bytes_by_segment <= 1 << 24,
                "A scan by segment takes at most 16 MiB.");
  return segments.item_bound() > 0 && segments.segment_bound() <= max_by_segment &&
         segments.item_bound() <= Policy::most_bytes_by_segment / sizeof(Total);
}

}  // namespace warpbook::detail
