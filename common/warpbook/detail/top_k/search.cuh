// Walks down the tree, and lists the keys of one segment among which its k best lie.
//
// A level's threshold holds on the level below too. On random keys few entries of an open subrange
// pass it, so the level costs one read. Only if the list overflows is a new threshold needed.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/radix_select/entries.cuh"
#include "warpbook/detail/radix_select/thread_groups.cuh"
#include "warpbook/detail/radix_select/threshold.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

struct Quota {
  unsigned k;
  unsigned enough;       // A threshold that passes no more entries is not worth refining.
  unsigned capacity;     // The most entries in a list.
  unsigned max_to_scan;  // A search starts on a higher level than one with more entries.

  // For a segment that wants no more than k.
  [[nodiscard]] __host__ __device__ constexpr Quota with_k(unsigned wanted) const {
    const unsigned spared = wanted + wanted / 8 + 4;
    return {wanted, spared > warp_threads ? spared : warp_threads, capacity, max_to_scan};
  }

  // A list has a slot at each end for the subranges that hold the segment's ends.
  [[nodiscard]] __host__ __device__ constexpr unsigned list_size() const { return capacity + 2; }

  // The level above helps if it has several subranges for each that will be opened.
  [[nodiscard]] __host__ __device__ bool climbs(std::int64_t entries, std::int64_t above) const {
    return entries > max_to_scan && above >= 3 * std::int64_t{k};
  }
};

struct Passed {
  unsigned count;
  unsigned better;  // Those that did not tie with the threshold.
};

// Leaves the first `allowed` bits of the mask.
__device__ __forceinline__ unsigned first_ties(unsigned equal, int allowed) {
  if (allowed == 0) return 0;
  while (__popc(equal) > allowed) equal ^= 1U << (31 - __clz(equal));
  return equal;
}

// Lists the entries that pass, in their order, which is what settles ties. It gives up once there
// are more than `capacity`.
template <class Group, class Entries, class Word>
__device__ __forceinline__ Passed list_passing(Group& group, const Entries& entries,
                                               const Threshold<Word>& threshold, unsigned capacity,
                                               std::int64_t* list) {
  unsigned better = 0;
  unsigned ties = 0;
#pragma unroll 1
  for (unsigned first = 0; first < entries.batches(); first += Group::threads()) {
    unsigned lower = 0;
    unsigned equal = 0;
    std::int64_t start = 0;
    if (first + Group::thread() < entries.batches()) {
      entries.with_batch(first + Group::thread(), [&](const auto& batch) {
        lower = batch.below(threshold.bits);
        equal = batch.valid & ~(batch.above(threshold.bits) | lower);
        start = batch.start;
      });
    }
    const Prefix prefix = group.prefix(__popc(lower) | __popc(equal) << 16U);
    const unsigned ties_before = min(ties + (prefix.before >> 16U), threshold.ties);
    unsigned slot = better + (prefix.before & 0xFFFFU) + ties_before;
    better += prefix.total & 0xFFFFU;
    ties = min(ties + (prefix.total >> 16U), threshold.ties);
    if (better + ties > capacity) break;

    equal = first_ties(equal, threshold.ties - ties_before);
#pragma unroll 1
    for (unsigned passing = lower | equal; passing != 0; passing &= passing - 1) {
      list[slot++] = start | static_cast<unsigned>(__ffs(passing) - 1);
    }
  }
  Group::sync();
  return {better + ties, better};
}

// `lists` holds two lists. The result is in the first, from its slot 1 on, as ascending indices of
// level 0. Returns how many there are: at least k, or all of a shorter segment.
template <class Group, class Iterator, class Order>
__device__ __forceinline__ unsigned search(Group& group, const Tree<Iterator>& tree,
                                           const Range& items, const Order& order,
                                           const Quota& quota, const Histogram& histogram,
                                           std::int64_t* lists) {
  using Word = typename Order::Word;
  int level = 0;
  Range range{items.begin + tree.lead, items.end + tree.lead};
  for (; level < tree.height; ++level) {
    const Range above = tree.within(items, level + 1);
    if (!quota.climbs(range.size(), above.size())) break;
    range = above;
  }

  Subranges subranges{};
  Threshold<Word> threshold{~Word{0}, quota.k};
  bool needs_threshold = range.size() > quota.enough;
#pragma unroll 1
  for (;; --level) {
    const Entries<Group, Iterator, Order> entries(tree.level(level), range, subranges, order);
    std::int64_t* const list = lists + (level % 2 == 0 ? 0 : quota.list_size());
    Passed passed{};
#pragma unroll 1
    for (;; needs_threshold = true) {
      if (needs_threshold) {
        threshold = top_k::find_threshold<Word>(group, entries, histogram, quota.k, quota.enough);
      }
      passed = top_k::list_passing(group, entries, threshold, quota.capacity, list + 1);
      if (passed.count <= quota.capacity) break;
      if (needs_threshold) return 0;  // Only if the keys change while they are read.
    }
    if (level == 0) return passed.count;
    threshold.ties = quota.k - min(passed.better, quota.k);
    needs_threshold = false;

    const Range below = tree.within(items, level - 1);
    const int shift = tree.shifts[level] - tree.shifts[level - 1];
    const unsigned head = below.begin < range.begin << shift ? 1 : 0;
    const unsigned tail = below.end > range.end << shift ? 1 : 0;
    if (Group::thread() == 0) {
      list[0] = range.begin - 1;
      list[passed.count + 1] = range.end;
    }
    Group::sync();
    subranges = {list + 1 - head, head + passed.count + tail, shift};
    range = below;
  }
}

}  // namespace warpbook::detail::top_k
