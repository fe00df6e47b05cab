// Segments of up to 256 keys, which a warp or some lanes of one holds at eight keys a lane.
//
// Each lane sorts its own keys. The lanes then merge their lists, one result at a time, and stop at
// k. The time does not depend on the keys.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/radix_select/by_length.cuh"
#include "warpbook/detail/top_k/results.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int keys_per_lane = 8;
using Short = ShortSegments<keys_per_lane>;

// Each result costs a step of the merge, so for a large k a search is faster.
__host__ __device__ constexpr int longest_short_for(std::uint64_t k) {
  return k <= 32 ? Short::max_length : Short::max_length / 8;
}

template <class Word>
struct alignas(2 * sizeof(Word)) Indexed {
  static constexpr unsigned none = ~0U;
  Word bits;
  unsigned index;
};

// Writes this lane's keys, sorted, to every short_threads-th element of `list`, and then an end
// mark.
template <class Iterator, class Order, class Word>
__device__ __forceinline__ void sort_own_keys(const Tree<Iterator>& tree, std::int64_t first_item,
                                              int length, int first, const Order& order,
                                              Indexed<Word>* list) {
  const std::int64_t start = tree.lead + first_item + first;
  const int own = min(max(length - first, 0), keys_per_lane);
  Word ordered[keys_per_lane];
  if (own == keys_per_lane && start % keys_per_lane == 0) {
    tree.level(0).load_ordered(start, order, ordered);
  } else {
    tree.level(0).load_some_ordered(start, (1U << own) - 1, order, ~Word{0}, ordered);
  }

  // Each key's rank is a hexadecimal digit. A pair that is out of order moves one from the later
  // key's digit to the earlier one's.
  unsigned ranks = 0x76543210;
#pragma unroll
  for (int i = 0; i < keys_per_lane; ++i) {
#pragma unroll
    for (int j = i + 1; j < keys_per_lane; ++j) {
      if (ordered[j] < ordered[i]) ranks += (1U << 4 * i) - (1U << 4 * j);
    }
  }
#pragma unroll
  for (int i = 0; i < keys_per_lane; ++i) {
    const unsigned rank = ranks >> 4 * i & 0xFU;
    list[std::size_t{rank} * short_threads] = {ordered[i], static_cast<unsigned>(first + i)};
  }
  list[std::ptrdiff_t{own} * short_threads] = {~Word{0}, Indexed<Word>::none};
}

template <int Lanes, class Word>
__device__ __forceinline__ Word least_among(Word own) {
#if __CUDA_ARCH__ >= 800
  if constexpr (Lanes == warp_threads && sizeof(Word) == 4) {
    own = __reduce_min_sync(whole_warp, own);
  } else
#endif
  {
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2) {
      own = min(own, __shfl_xor_sync(whole_warp, own, distance));
    }
  }
  return own;
}

// Takes the next `wanted` results off the lanes' lists, in `count` steps at most, which is the same
// for the whole warp. Each lane returns the index of one.
template <int Lanes = warp_threads, class Word>
__device__ __forceinline__ unsigned merge_next(const Indexed<Word>*& list, int lanes, int count,
                                               int wanted) {
  if constexpr (Lanes > 1) {
    if (lanes < Lanes) return top_k::merge_next<Lanes / 2>(list, lanes, count, wanted);
  }
  constexpr unsigned none = Indexed<Word>::none;
  Indexed<Word> head = *list;
  unsigned own = none;
#pragma unroll 1
  for (int turn = 0; turn < count; ++turn) {
    const Word best = top_k::least_among<Lanes>(head.bits);
    const unsigned index = top_k::least_among<Lanes>(head.bits == best ? head.index : none);
    if (turn == static_cast<int>(own_lane() % Lanes)) own = index;
    if (index == head.index && turn < wanted) head = *(list += short_threads);
  }
  return own;
}

// A bit for each of this lane's keys that is among the first `taken` of its list.
template <class Word>
__device__ __forceinline__ unsigned own_taken_mask(const Indexed<Word>* list, int taken) {
  unsigned mask = 0;
  for (int i = 0; i < taken; ++i) mask |= 1U << list[std::ptrdiff_t{i} * short_threads].index % 8;
  return mask;
}

// The whole warp calls it, as Short::for_each says.
template <bool IsSorted, class Iterator, class Order>
__device__ __forceinline__ void take_short(const Tree<Iterator>& tree, std::uint64_t segment,
                                           std::int64_t first_item, int length, int shift,
                                           const Order& order,
                                           const Results<typename Order::Key>& results) {
  using Word = typename Order::Word;
  __shared__ Indexed<Word> lists[(keys_per_lane + 1) * short_threads];
  const int lanes = 1 << shift;
  const int lane = own_lane() & (lanes - 1);
  Indexed<Word>* const own_list = lists + threadIdx.x;
  top_k::sort_own_keys(tree, first_item, length, lane * keys_per_lane, order, own_list);

  const int kept = length < 0 ? 0 : results.kept(segment, length);
  const int most_kept = warp_extremes(Extremes<unsigned>{0, static_cast<unsigned>(kept)}).greatest;
  const std::uint64_t first_slot = segment * results.slots();
  const Indexed<Word>* next = own_list;
#pragma unroll 1
  for (int first = 0; first < most_kept; first += lanes) {
    const int index = top_k::merge_next(next, lanes, min(lanes, most_kept - first), kept - first);
    if (IsSorted && first + lane < kept) {
      results.write(first_slot + first + lane, tree.key(first_item + index), index);
    }
  }
  if constexpr (!IsSorted) {
    const int taken = (next - own_list) / short_threads;
    int slot = detail::scan_lanes(taken, lane, [](int a, int b) { return a + b; }) - taken;
    for (unsigned mask = top_k::own_taken_mask(own_list, taken); mask != 0; mask &= mask - 1) {
      const int index = lane * keys_per_lane + __ffs(mask) - 1;
      results.write(first_slot + slot++, tree.key(first_item + index), index);
    }
  }
  if (length < 0) return;
#pragma unroll 1
  for (unsigned slot = kept + lane; slot < results.slots(); slot += lanes) {
    results.write(first_slot + slot, 0, -1);
  }
  if (lane == 0) results.report(segment, kept);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <bool IsSorted, class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(short_threads)
    take_short_segments(const __grid_constant__ Tree<Iterator> tree, Segments segments, Order order,
                        Short plan, Results<typename Order::Key> results) {
  plan.for_each(segments, [&](std::uint64_t segment, std::int64_t first, int length, int shift) {
    top_k::take_short<IsSorted>(tree, segment, first, length, shift, order, results);
  });
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
