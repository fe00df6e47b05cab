// Sorts the keys that a search listed, and writes the segment's k slots.
//
// No key moves. Each thread keeps a few, and works out their ranks: first within 32 neighbours, by
// counting, and then within runs of twice the length, by a binary search of the other half.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/warp.cuh"
#include "warpbook/device/detail/top_k/results.cuh"
#include "warpbook/device/detail/top_k/teams.cuh"
#include "warpbook/device/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int k_per_thread = 2;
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

// A gap after every 32 fields. Without it, the early steps of all searches would share one bank.
__host__ __device__ constexpr unsigned padded(unsigned slot) { return slot + slot / warp_threads; }

// For each of `lasts`, counts the fields that are no greater among the `width` sorted ones from its
// start. The searches go in step, so that their loads overlap.
template <int Rows, class Word>
__device__ __forceinline__ void count_up_to(const Word* sorted, unsigned width, const Word* lasts,
                                            const unsigned* starts, unsigned* counts) {
  unsigned bytes[Rows]{};
  const auto at = [&](int row) {
    return reinterpret_cast<const Word*>(reinterpret_cast<const char*>(sorted) + bytes[row]);
  };
#pragma unroll
  for (int row = 0; row < Rows; ++row) bytes[row] = padded(starts[row]) * sizeof(Word);
#pragma unroll
  for (int step = most_threads; step > 0; step /= 2) {
    if (step >= warp_threads && step >= static_cast<int>(width)) continue;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (at(row)[padded(step - 1)] <= lasts[row]) bytes[row] += padded(step) * sizeof(Word);
    }
  }
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    const unsigned place = bytes[row] / sizeof(Word);
    counts[row] =
        place - place / padded(warp_threads) - starts[row] + (*at(row) <= lasts[row] ? 1 : 0);
  }
}

// Turns ranks within runs of `width` into ranks within runs of twice that.
template <int Rows, class Team, class Word>
__device__ __forceinline__ void add_other_halves(const Word* fields, unsigned width,
                                                 const Word* sorted, unsigned* ranks) {
  Word lasts[Rows];
  unsigned starts[Rows];
  unsigned counts[Rows];
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    const unsigned slot = row * Team::threads() + Team::thread();
    starts[row] = (slot & -width) ^ width;
    lasts[row] = starts[row] < slot ? fields[row] : fields[row] - 1;  // Earlier keys win ties.
  }
  top_k::count_up_to<Rows>(sorted, width, lasts, starts, counts);
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (lasts[row] <= fields[row]) ranks[row] += counts[row];
  }
}

// `sorted` has room for four fields a thread, and their gaps.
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

  if (count > warp_threads) {
#pragma unroll
    for (int row = 0; row <= ranked_per_thread; ++row) {
      const unsigned slot = row * Team::threads() + Team::thread();
      if (slot >= count) sorted[padded(slot)] = ~Word{0};
    }
  }
  const unsigned first_of_warp = Team::thread() - own_lane();
#pragma unroll 1
  for (unsigned width = warp_threads; width < count; width *= 2) {
    for_each_own([&](int row, unsigned slot) {
      if (slot < count) sorted[padded((slot & -width) + ranks[row])] = fields[row];
    });
    Team::sync();
    if (first_of_warp + 2 * Team::threads() < count) {
      top_k::add_other_halves<3, Team>(fields, width, sorted, ranks);
    } else if (first_of_warp + Team::threads() < count) {
      top_k::add_other_halves<2, Team>(fields, width, sorted, ranks);
    } else if (first_of_warp < count) {
      top_k::add_other_halves<1, Team>(fields, width, sorted, ranks);
    }
    Team::sync();
  }

  // The results pass through shared memory, so that neighbouring threads write neighbouring slots.
  Word* const origins = sorted + k_per_thread * Team::threads();
  for_each_own([&](int row, unsigned slot) {
    if (slot >= count || ranks[row] >= results.k) return;
    sorted[ranks[row]] = keys[row];
    origins[ranks[row]] = slot;
  });
  Team::sync();
#pragma unroll 1
  for (unsigned rank = Team::thread(); rank < results.k; rank += Team::threads()) {
    const bool is_empty = rank >= count;
    results.write(first_slot + rank, is_empty ? 0 : sorted[rank],
                  is_empty ? -1 : list[origins[rank]] - tree.lead - first_item);
  }
}

}  // namespace warpbook::detail::top_k
