// Sorts the keys that a search listed, and writes the first k.
//
// No key moves. Each thread keeps a few, and works out their ranks: first within 32 neighbours, by
// counting, and then within runs of twice the length, by a binary search of the other half.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/warp.cuh"
#include "warpbook/device/detail/top_k/results.cuh"
#include "warpbook/device/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int ranked_per_thread = 3;

// How many of the first `count` lanes come before this one.
template <class Word>
__device__ __forceinline__ unsigned rank_in_warp(Word own, int count) {
  constexpr int group = 4;
  const int lane = own_lane();
  unsigned rank = 0;
#pragma unroll
  for (int first = 0; first < warp_threads; first += group) {
    if (first >= count) break;
#pragma unroll
    for (int other = first; other < first + group; ++other) {
      const Word field = __shfl_sync(whole_warp, own, other);
      if constexpr (sizeof(Word) == 4) {
        rank += (std::uint64_t{field} << 32U | other) < (std::uint64_t{own} << 32U | lane);
      } else {
        rank += other < lane ? field <= own : field < own;
      }
    }
  }
  return rank;
}

// Of at most `width` sorted fields, where `width` is a power of two.
template <class Word>
__device__ __forceinline__ unsigned count_before(const Word* sorted, int count, unsigned width,
                                                 Word own, bool counts_ties) {
  if (count <= 0 || (!counts_ties && own == 0)) return 0;
  const Word last = counts_ties ? own : own - 1;
  if (sorted[count - 1] <= last) return count;
  unsigned found = 0;
#pragma unroll 1
  for (unsigned step = width / 2; step > 0; step /= 2) {
    if (sorted[min(found + step, count) - 1] <= last) found += step;
  }
  return found;
}

// `sorted` has room for `count` fields.
template <class Team, class Iterator, class Order, class Word = typename Order::Word>
__device__ __forceinline__ void write_best(const Tree<Iterator>& tree, const std::int64_t* list,
                                           unsigned count, const Order& order, Word* sorted,
                                           const Results<typename Order::Key>& results,
                                           std::uint64_t first_slot, std::int64_t first_item) {
  const auto for_each_own = [&](auto use) {
#pragma unroll
    for (int row = 0; row < ranked_per_thread; ++row) {
      const unsigned slot = row * Team::threads() + Team::thread();
      if (slot - own_lane() >= count) break;
      use(row, slot);
    }
  };
  typename Order::Key keys[ranked_per_thread]{};
  Word fields[ranked_per_thread]{};
  unsigned ranks[ranked_per_thread]{};
  for_each_own([&](int row, unsigned slot) {
    if (slot < count) keys[row] = tree.level(0)[list[slot]];
  });
  for_each_own([&](int row, unsigned slot) {
    fields[row] = slot < count ? order.field(keys[row]) : ~Word{0};
    ranks[row] = top_k::rank_in_warp(fields[row], count - (slot - own_lane()));
  });

#pragma unroll 1
  for (unsigned width = warp_threads; width < count; width *= 2) {
    for_each_own([&](int row, unsigned slot) {
      if (slot < count) sorted[(slot & -width) + ranks[row]] = fields[row];
    });
    Team::sync();
    for_each_own([&](int row, unsigned slot) {
      const unsigned other = (slot & -width) ^ width;
      const int others = min(static_cast<int>(count - other), static_cast<int>(width));
      ranks[row] += top_k::count_before(sorted + other, others, width, fields[row], other < slot);
    });
    Team::sync();
  }

  for_each_own([&](int row, unsigned slot) {
    if (slot >= count || ranks[row] >= results.k) return;
    results.write(first_slot + ranks[row], keys[row], list[slot] - tree.lead - first_item);
  });
}

}  // namespace warpbook::detail::top_k
