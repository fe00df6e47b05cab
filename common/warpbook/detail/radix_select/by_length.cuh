// Hands each segment to some lanes of a warp if it is short, and to a whole thread group if not.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/radix_select/segments.cuh"

namespace warpbook::detail::radix_select {

inline constexpr int short_threads = 128;

inline Grid grid_for(std::uint64_t threads, int block_threads) {
  return {std::min(cuda::ceil_div<std::uint64_t>(threads, block_threads), max_grid_blocks),
          block_threads};
}

template <int KeysPerLane>
class ShortSegments {
 public:
  static constexpr int max_length = KeysPerLane * warp_threads;

  // A ragged segment gets at least the lanes that `results` keys would, to write that many quickly.
  ShortSegments(const Shape& shape, int longest, std::uint64_t results)
      : longest_(longest),
        min_shift_(lane_shift_for(shape.is_ragged ? results : shape.longest())),
        per_warp_(shape.is_ragged ? std::min<std::uint64_t>(shape.segments / 8192 + 1, warp_threads)
                                  : warp_threads >> min_shift_) {}

  // A count of segments on the device may be far under its bound, and even an idle block takes
  // time.
  [[nodiscard]] Grid grid(const Shape& shape, std::uint64_t multiprocessors) const {
    const auto all = cuda::ceil_div<std::uint64_t>(shape.segments, per_warp_);
    const std::uint64_t chosen = shape.is_ragged ? std::min(all, 256 * multiprocessors) : all;
    return grid_for(chosen * warp_threads, short_threads);
  }

  // Whole warps call take(segment, first item, length, shift). Each 2^shift lanes have one segment,
  // or none if its length is negative.
  template <class Segments, class Take>
  __device__ __forceinline__ void for_each(const Segments& segments, Take take) const {
    const std::uint64_t count = segments.count();
    const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.
    for (std::uint64_t first = (std::uint64_t{blockIdx.x} * warps + warp) * per_warp_;
         first < count; first += std::uint64_t{gridDim.x} * warps * per_warp_) {
      if constexpr (Segments::is_ragged) {
        const bool has_own = static_cast<int>(own_lane()) < per_warp_ && first + own_lane() < count;
        group_by_lanes(first, has_own ? segments[first + own_lane()] : Range{0, max_length + 1},
                       warp, take);
      } else {
        const std::uint64_t row = first + (own_lane() >> min_shift_);
        const Range items = segments[row];
        take(row, items.begin, row < count ? static_cast<int>(items.size()) : -1, min_shift_);
      }
    }
  }

 private:
  static constexpr int warps = short_threads / warp_threads;

  // A segment of this length takes 2^shift lanes.
  __host__ __device__ static constexpr int lane_shift_for(std::int64_t length) {
    int shift = 0;
    while (shift < 5 && KeysPerLane << shift < length) ++shift;
    return shift;
  }

  // Each lane brings one segment. Those that need the same number of lanes go together.
  template <class Take>
  __device__ __forceinline__ void group_by_lanes(std::uint64_t first, const Range& own,
                                                 unsigned warp, Take take) const {
    __shared__ std::uint8_t queues[warps][warp_threads];
    const int own_shift = own.size() > longest_ ? -1 : max(min_shift_, lane_shift_for(own.size()));
#pragma unroll 1
    for (int shift = min_shift_; shift <= 5; ++shift) {
      const unsigned chosen = __ballot_sync(whole_warp, own_shift == shift);
      __syncwarp();
      if (own_shift == shift) queues[warp][__popc(chosen & ((1U << own_lane()) - 1))] = own_lane();
      __syncwarp();
      for (int done = 0; done < __popc(chosen); done += warp_threads >> shift) {
        const int position = done + (own_lane() >> shift);
        const bool has_one = position < __popc(chosen);
        const unsigned source = has_one ? queues[warp][position] : 0;
        const int length = from_lane(static_cast<int>(own.size()), source);
        take(first + source, from_lane(own.begin, source), has_one ? length : -1, shift);
      }
    }
  }

  int longest_;
  int min_shift_;
  int per_warp_;
};

// A thread group takes many ragged segments, since it may find that all of them are short.
inline std::uint64_t groups_for(const Shape& shape, unsigned threads,
                                std::uint64_t multiprocessors) {
  const std::uint64_t several_waves = multiprocessors * 8192 / threads;
  return shape.is_ragged ? std::min(shape.segments, several_waves) : shape.segments;
}

// Calls use(number, items) for each of this thread group's segments that has more than
// `longest_short` keys.
template <class Group, class Segments, class Use>
__device__ __forceinline__ void for_each_segment(const Segments& segments, std::uint64_t group,
                                                 std::uint64_t groups, int longest_short, Use use) {
  const std::uint64_t count = segments.count();
  if constexpr (Segments::is_ragged) {
    // Most may be short, so each thread looks at one. If any is not, each warp looks at them all.
    const auto is_long = [&](std::uint64_t segment) {
      return segment < count && segments[segment].size() > longest_short;
    };
    const std::uint64_t step = Group::threads() * groups;
    for (std::uint64_t start = group; start < count; start += step) {
      if (start + warp_threads * groups < count &&
          !Group::any(is_long(start + Group::thread() * groups))) {
        continue;
      }
      for (std::uint64_t first = start; first < min(start + step, count);
           first += warp_threads * groups) {
        for (unsigned lanes = __ballot_sync(whole_warp, is_long(first + own_lane() * groups));
             lanes != 0; lanes &= lanes - 1) {
          const std::uint64_t segment = first + (__ffs(lanes) - 1) * groups;
          use(segment, segments[segment]);
        }
      }
    }
  } else {
    for (std::uint64_t segment = group; segment < count; segment += groups) {
      use(segment, segments[segment]);
    }
  }
}

}  // namespace warpbook::detail::radix_select
