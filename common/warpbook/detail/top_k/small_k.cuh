// For a k whose lists fit in shared memory: a thread group searches a segment, and ranks what it
// found.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/top_k/rank.cuh"
#include "warpbook/detail/top_k/search.cuh"
#include "warpbook/detail/top_k/short_segments.cuh"

namespace warpbook::detail::top_k {

inline constexpr int largest_small_k = k_per_thread * max_threads;

// A little under what the thread group can rank, so that the largest fits in the 64 KiB that any
// GPU has.
__host__ __device__ constexpr unsigned capacity_of(unsigned threads) { return threads * 11 / 4; }

// In 16-byte words: two lists and a histogram.
__host__ __device__ constexpr unsigned shared_words_of(unsigned threads) {
  return capacity_of(threads) + 2 + threads + 1;
}

// Calls use(number, items) for each of this thread group's segments that is not short.
template <class Segments, class Use>
__device__ __forceinline__ void for_each_segment(const Segments& segments, std::uint64_t group,
                                                 std::uint64_t groups, Use use) {
  const std::uint64_t count = segments.count();
  if constexpr (Segments::is_ragged) {
    // Most may be short, so the lanes look at 32 at a time.
    for (std::uint64_t first = group; first < count; first += warp_threads * groups) {
      const std::uint64_t own = first + own_lane() * groups;
      unsigned lanes =
          __ballot_sync(whole_warp, own < count && segments[own].size() > longest_short);
      for (; lanes != 0; lanes &= lanes - 1) {
        const std::uint64_t segment = first + (__ffs(lanes) - 1) * groups;
        use(segment, segments[segment]);
      }
    }
  } else {
    for (std::uint64_t segment = group; segment < count; segment += groups) {
      use(segment, segments[segment]);
    }
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Group, class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(Group::block_threads, Group::blocks_per_multiprocessor)
    take_segments(const __grid_constant__ Tree<Iterator> tree, Segments segments, Order order,
                  Quota quota, Results<typename Order::Key> results) {
  Group group;
  const unsigned in_block = Group::in_block();
  uint4* const words = &dynamic_shared<uint4>() + in_block * shared_words_of(Group::threads());
  auto* const lists = reinterpret_cast<std::int64_t*>(words);
  const Histogram histogram{words + quota.list_size()};
  // The ranking takes over the second list and the bins.
  auto* const sorted = reinterpret_cast<typename Order::Word*>(lists + quota.list_size());
  wait_for_previous_kernel();

  top_k::for_each_segment(segments, std::uint64_t{blockIdx.x} * Group::per_block() + in_block,
                          std::uint64_t{gridDim.x} * Group::per_block(),
                          [&](std::uint64_t segment, const Range& items) {
                            const unsigned count =
                                top_k::search(group, tree, items, order, quota, histogram, lists);
                            top_k::write_best<Group>(tree, lists + 1, count, order, sorted, results,
                                                     segment * quota.k, items.begin);
                            if (Group::thread() == 0) results.report(segment, count);
                            Group::sync();
                          });
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
