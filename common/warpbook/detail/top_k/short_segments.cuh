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
#include "warpbook/detail/top_k/results.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int keys_per_lane = 8;
inline constexpr int longest_short = keys_per_lane * warp_threads;
inline constexpr int short_threads = 128;

// A segment of this length takes 2^shift lanes.
__host__ __device__ constexpr int lane_shift_for(std::int64_t length) {
  int shift = 0;
  while (shift < 5 && keys_per_lane << shift < length) ++shift;
  return shift;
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

// Takes the next `count` results off the lanes' lists. Each lane returns the index of one.
template <int Lanes = warp_threads, class Word>
__device__ __forceinline__ unsigned merge_next(const Indexed<Word>*& list, int lanes, int count) {
  if constexpr (Lanes > 1) {
    if (lanes < Lanes) return top_k::merge_next<Lanes / 2>(list, lanes, count);
  }
  constexpr unsigned none = Indexed<Word>::none;
  Indexed<Word> head = *list;
  unsigned own = none;
#pragma unroll 1
  for (int turn = 0; turn < count; ++turn) {
    const Word best = top_k::least_among<Lanes>(head.bits);
    const unsigned index = top_k::least_among<Lanes>(head.bits == best ? head.index : none);
    if (turn == static_cast<int>(own_lane() % Lanes)) own = index;
    if (index == head.index && index != none) head = *(list += short_threads);
  }
  return own;
}

// The whole warp calls it. Each 2^shift lanes have one segment, or none if its length is negative.
template <class Iterator, class Order>
__device__ __forceinline__ void take_short(const Tree<Iterator>& tree, std::uint64_t segment,
                                           std::int64_t first_item, int length, int shift,
                                           const Order& order,
                                           const Results<typename Order::Key>& results) {
  using Word = typename Order::Word;
  __shared__ Indexed<Word> lists[(keys_per_lane + 1) * short_threads];
  const int lanes = 1 << shift;
  const int lane = own_lane() & (lanes - 1);
  top_k::sort_own_keys(tree, first_item, length, lane * keys_per_lane, order, lists + threadIdx.x);

  const Indexed<Word>* list = lists + threadIdx.x;
  const auto k = static_cast<int>(results.k);
#pragma unroll 1
  for (int first = 0; first < k; first += lanes) {
    const int count = first < keys_per_lane * lanes ? min(lanes, k - first) : 0;
    const unsigned index = top_k::merge_next(list, lanes, count);
    if (length < 0 || first + lane >= k) continue;
    const bool is_empty = index == Indexed<Word>::none;
    results.write(segment * k + first + lane, is_empty ? 0 : tree.key(first_item + index),
                  static_cast<int>(index));
  }
  if (length >= 0 && lane == 0) results.report(segment, length);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// A warp takes `per_warp` segments at a time. Each takes at least 2^min_shift lanes.
template <class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(short_threads)
    take_short_segments(const __grid_constant__ Tree<Iterator> tree, Segments segments, Order order,
                        int per_warp, int min_shift, Results<typename Order::Key> results) {
  constexpr int warps = short_threads / warp_threads;
  const std::uint64_t count = segments.count();
  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  for (std::uint64_t first = (std::uint64_t{blockIdx.x} * warps + warp) * per_warp; first < count;
       first += std::uint64_t{gridDim.x} * warps * per_warp) {
    if constexpr (Segments::is_ragged) {
      // The segments that need the same number of lanes go together.
      __shared__ std::uint8_t queues[warps][warp_threads];
      const bool has_own = static_cast<int>(own_lane()) < per_warp && first + own_lane() < count;
      const Range own = has_own ? segments[first + own_lane()] : Range{0, longest_short + 1};
      const int own_shift =
          own.size() > longest_short ? -1 : max(min_shift, lane_shift_for(own.size()));
#pragma unroll 1
      for (int shift = min_shift; shift <= 5; ++shift) {
        const unsigned chosen = __ballot_sync(whole_warp, own_shift == shift);
        __syncwarp();
        if (own_shift == shift) {
          queues[warp][__popc(chosen & ((1U << own_lane()) - 1))] = own_lane();
        }
        __syncwarp();
        for (int done = 0; done < __popc(chosen); done += warp_threads >> shift) {
          const int position = done + (own_lane() >> shift);
          const bool has_one = position < __popc(chosen);
          const unsigned source = has_one ? queues[warp][position] : 0;
          const int length = from_lane(static_cast<int>(own.size()), source);
          top_k::take_short(tree, first + source, from_lane(own.begin, source),
                            has_one ? length : -1, shift, order, results);
        }
      }
    } else {
      const std::uint64_t row = first + (own_lane() >> min_shift);
      const Range items = segments[row];
      top_k::take_short(tree, row, items.begin, row < count ? items.size() : -1, min_shift, order,
                        results);
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
