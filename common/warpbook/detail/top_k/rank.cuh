// Sorts the keys that a search listed, and writes the segment's k slots.
//
// No key moves. Each thread keeps a few, and works out their ranks: first within 32 neighbours, by
// counting, and then within twice as many, again and again, by a binary search of the other half.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/top_k/results.cuh"
#include "warpbook/detail/top_k/thread_groups.cuh"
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

// `sorted` holds the ordered bits of four keys a thread, and their gaps.
template <class Group, class Iterator, class Order, class Word = typename Order::Word>
__device__ __forceinline__ void write_best(const Tree<Iterator>& tree, const std::int64_t* list,
                                           unsigned count, const Order& order, Word* sorted,
                                           const Results<typename Order::Key>& results,
                                           std::uint64_t first_slot, std::int64_t first_item) {
  const auto for_each_own = [&](auto use) {
#pragma unroll
    for (int item = 0; item < ranked_per_thread; ++item) {
      const unsigned slot = item * Group::threads() + Group::thread();
      if (slot - own_lane() >= count) break;
      use(item, slot);
    }
  };
  typename Order::Key keys[ranked_per_thread]{};
  Word ordered[ranked_per_thread]{};
  unsigned ranks[ranked_per_thread]{};
  for_each_own([&](int item, unsigned slot) {
    if (slot < count) keys[item] = tree.level(0)[list[slot]];
  });
  for_each_own([&](int item, unsigned slot) {
    ordered[item] = slot < count ? order.ordered_bits(keys[item]) : ~Word{0};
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
    for_each_own([&](int item, unsigned slot) {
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

  // The results pass through shared memory, so that neighbouring threads write neighbouring slots.
  Word* const origins = sorted + k_per_thread * Group::threads();
  for_each_own([&](int item, unsigned slot) {
    if (slot >= count || ranks[item] >= results.k) return;
    sorted[ranks[item]] = keys[item];
    origins[ranks[item]] = slot;
  });
  Group::sync();
#pragma unroll 1
  for (unsigned rank = Group::thread(); rank < results.k; rank += Group::threads()) {
    const bool is_empty = rank >= count;
    results.write(first_slot + rank, is_empty ? 0 : sorted[rank],
                  is_empty ? -1 : list[origins[rank]] - tree.lead - first_item);
  }
}

}  // namespace warpbook::detail::top_k
