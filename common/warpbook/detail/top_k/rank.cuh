// Ranks the keys that a search listed. No key moves: each thread keeps a few, and finds their
// ranks.
//
// Keys that spread over a histogram need only be compared within their bins. Any others are ranked
// within 32 neighbours, by counting, and then within twice as many, again and again, by a binary
// search of the other half.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/radix_select/thread_groups.cuh"
#include "warpbook/detail/radix_select/threshold.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int k_per_thread = 2;
inline constexpr int ranked_per_thread = 3;

// How many of the first `count` lanes come before this one.
template <class Word>
__device__ __forceinline__ unsigned rank_in_warp(Word own, int count) {
  constexpr int per_step = 4;
  const int lane = own_lane();
  unsigned rank = 0;
#pragma unroll
  for (int first = 0; first < warp_threads; first += per_step) {
    if (first >= count) break;
#pragma unroll
    for (int other = first; other < first + per_step; ++other) {
      const Word other_bits = __shfl_sync(whole_warp, own, other);
      if constexpr (sizeof(Word) == 4) {
        rank += (std::uint64_t{other_bits} << 32U | other) < (std::uint64_t{own} << 32U | lane);
      } else {
        rank += other < lane ? other_bits <= own : other_bits < own;
      }
    }
  }
  return rank;
}

// A gap after every 32 keys. Without it, the early steps of all searches would share one bank.
__host__ __device__ constexpr unsigned padded(unsigned slot) { return slot + slot / warp_threads; }

// For each of `lasts`, counts the keys that are no greater among the `width` sorted ones from its
// start. The searches go in step, so that their loads overlap.
template <int ItemsPerThread, class Word>
__device__ __forceinline__ void count_up_to(const Word* sorted, unsigned width, const Word* lasts,
                                            const unsigned* starts, unsigned* counts) {
  unsigned bytes[ItemsPerThread]{};
  const auto at = [&](int item) {
    return reinterpret_cast<const Word*>(reinterpret_cast<const char*>(sorted) + bytes[item]);
  };
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    bytes[item] = padded(starts[item]) * sizeof(Word);
  }
#pragma unroll
  for (int step = max_threads; step > 0; step /= 2) {
    if (step >= warp_threads && step >= static_cast<int>(width)) continue;
#pragma unroll
    for (int item = 0; item < ItemsPerThread; ++item) {
      if (at(item)[padded(step - 1)] <= lasts[item]) bytes[item] += padded(step) * sizeof(Word);
    }
  }
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    const unsigned position = bytes[item] / sizeof(Word);
    counts[item] = position - position / padded(warp_threads) - starts[item] +
                   (*at(item) <= lasts[item] ? 1 : 0);
  }
}

// Turns ranks among `width` neighbours into ranks among twice as many.
template <int ItemsPerThread, class Group, class Word>
__device__ __forceinline__ void add_other_halves(const Word* ordered, unsigned width,
                                                 const Word* sorted, unsigned* ranks) {
  Word lasts[ItemsPerThread];
  unsigned starts[ItemsPerThread];
  unsigned counts[ItemsPerThread];
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    const unsigned slot = item * Group::threads() + Group::thread();
    starts[item] = (slot & -width) ^ width;
    lasts[item] =
        starts[item] < slot ? ordered[item] : ordered[item] - 1;  // Earlier keys win ties.
  }
  top_k::count_up_to<ItemsPerThread>(sorted, width, lasts, starts, counts);
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    if (lasts[item] <= ordered[item]) ranks[item] += counts[item];
  }
}

// Calls use(item, slot) for each of this thread's slots whose warp has one under `count`.
template <class Group, class Use>
__device__ __forceinline__ void for_each_own(unsigned count, Use use) {
#pragma unroll
  for (int item = 0; item < ranked_per_thread; ++item) {
    const unsigned slot = item * Group::threads() + Group::thread();
    if (slot - own_lane() >= count) break;
    use(item, slot);
  }
}

// `sorted` holds the ordered bits of four keys a thread, and their gaps.
template <class Group, class Word>
__device__ __forceinline__ void rank_by_merging(const Word* ordered, unsigned count, Word* sorted,
                                                unsigned* ranks) {
  top_k::for_each_own<Group>(count, [&](int item, unsigned slot) {
    ranks[item] = top_k::rank_in_warp(ordered[item], count - (slot - own_lane()));
  });
  if (count > warp_threads) {
#pragma unroll
    for (int item = 0; item <= ranked_per_thread; ++item) {
      const unsigned slot = item * Group::threads() + Group::thread();
      if (slot >= count) sorted[padded(slot)] = ~Word{0};
    }
  }
  const unsigned first_of_warp = Group::thread() - own_lane();
#pragma unroll 1
  for (unsigned width = warp_threads; width < count; width *= 2) {
    top_k::for_each_own<Group>(count, [&](int item, unsigned slot) {
      if (slot < count) sorted[padded((slot & -width) + ranks[item])] = ordered[item];
    });
    Group::sync();
    if (first_of_warp + 2 * Group::threads() < count) {
      top_k::add_other_halves<3, Group>(ordered, width, sorted, ranks);
    } else if (first_of_warp + Group::threads() < count) {
      top_k::add_other_halves<2, Group>(ordered, width, sorted, ranks);
    } else if (first_of_warp < count) {
      top_k::add_other_halves<1, Group>(ordered, width, sorted, ranks);
    }
    Group::sync();
  }
}

inline constexpr unsigned fewest_ranked_in_bins = 129;
inline constexpr unsigned max_ranked_per_bin = 64;

// Gives up, and returns false, if a bin is crowded. `binned` has a word for each key.
template <class Group, class Word>
__device__ __forceinline__ bool rank_in_bins(Group& group, const Word* ordered, unsigned count,
                                             const Histogram& histogram, std::uint64_t* binned,
                                             unsigned* ranks) {
  constexpr int slot_bits = 12;
  const auto for_each_key = [&](auto use) {
    top_k::for_each_own<Group>(count, [&](int item, unsigned slot) {
      if (slot < count) use(item, slot);
    });
  };
  Extremes<Word> own{~Word{0}, 0};
  for_each_key([&](int item, unsigned /*slot*/) {
    own = {min(own.least, ordered[item]), max(own.greatest, ordered[item])};
  });
  uint4& own_bins = histogram.bins[Group::thread()];
  own_bins = {};
  const Extremes<Word> all = group.extremes(own);
  const unsigned bins = bins_per_thread * Group::threads();
  const int shift = top_k::bin_shift<Word>(all.greatest - all.least + 1, bins);
  if (shift + slot_bits > 64) return false;
  const auto bin_of = [&](int item) -> unsigned { return (ordered[item] - all.least) >> shift; };
  // It orders the keys of one bin, and settles their ties.
  const auto tag_of = [&](int item, unsigned slot) {
    return std::uint64_t{ordered[item] - all.least} << slot_bits | slot;
  };

  for_each_key(
      [&](int item, unsigned /*slot*/) { ranks[item] = atomicAdd(&histogram[bin_of(item)], 1); });
  Group::sync();
  const uint4 counts = own_bins;
  const bool is_crowded =
      max(max(counts.x, counts.y), max(counts.z, counts.w)) > max_ranked_per_bin;
  const Prefix prefix =
      group.prefix(counts.x + counts.y + counts.z + counts.w + (is_crowded ? 1U << 16U : 0));
  if (prefix.total > count) return false;
  turn_into_starts(own_bins, prefix.before);
  if (Group::thread() == 0) histogram[bins] = count;
  Group::sync();
  for_each_key([&](int item, unsigned slot) {
    binned[histogram[bin_of(item)] + ranks[item]] = tag_of(item, slot);
  });
  Group::sync();
  for_each_key([&](int item, unsigned slot) {
    const unsigned end = histogram[bin_of(item) + 1];
    ranks[item] = histogram[bin_of(item)];
    for (unsigned other = ranks[item]; other < end; ++other) {
      ranks[item] += binned[other] < tag_of(item, slot) ? 1 : 0;
    }
  });
  Group::sync();
  return true;
}

}  // namespace warpbook::detail::top_k
