// Short segments: a warp holds a warp tile of neighbouring ones in shared memory, and each key
// finds its position by counting the keys of its segment that are greater. In the longer of them it
// searches a sorted copy for that count.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/sorting_network.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/radix_rank/rank.cuh"
#include "warpbook/detail/sort/permutation.cuh"
#include "warpbook/detail/sort/tiles.cuh"

namespace warpbook::detail::sort {

inline constexpr int short_items_per_thread = 11;
inline constexpr int short_tile_size = short_items_per_thread * warp_threads;
using ShortPermutation = Permutation<warp_threads, short_items_per_thread>;

template <class Word, class Value>
struct ShortStorage {
  union {
    Word ordered[short_tile_size];
    Staged<Value> staging[short_tile_size];
  };
  int claims[short_tile_size];
  int origins[short_tile_size];
  std::int16_t begins[short_tile_size];  // Of each slot's segment.
};

// The slots at which segments begin. Lane i has word i of the mask, and the nearest heads outside
// that word.
class Heads {
 public:
  static constexpr int far = 1 << 14;  // Where a head is taken to be if the warp tile has none.

  __device__ __forceinline__ explicit Heads(unsigned bits) : bits_(bits) {
    const unsigned lane = own_lane();
    const unsigned words = __ballot_sync(whole_warp, bits != 0);
    const unsigned earlier = words & ((1U << lane) - 1);
    const unsigned later = words & ~first_lanes(lane + 1);
    const int before = from_lane(last_in_own_word(), 31 - __clz(earlier));
    const int after = from_lane(lane * warp_threads + __ffs(bits) - 1, __ffs(later) - 1);
    before_ = earlier != 0 ? before : -far;
    after_ = later != 0 ? after : far;
  }

  [[nodiscard]] __device__ int last_in_own_word() const {
    return own_lane() * warp_threads + 31 - __clz(bits_);
  }
  [[nodiscard]] __device__ int first_after_own_word() const { return after_; }

  // The begin and end of the segment that holds this lane's item.
  [[nodiscard]] __device__ __forceinline__ int2 segment_in(int item) const {
    const unsigned bits = from_lane(bits_, item);
    const int before = from_lane(before_, item);
    const int after = from_lane(after_, item);
    const unsigned up_to_mine = bits & first_lanes(own_lane() + 1);
    const unsigned past_mine = bits ^ up_to_mine;
    return {up_to_mine != 0 ? item * warp_threads + 31 - __clz(up_to_mine) : before,
            past_mine != 0 ? item * warp_threads + __ffs(past_mine) - 1 : after};
  }

 private:
  unsigned bits_;
  int before_;
  int after_;
};

// Adds 1 if `other` is greater than `own`, which is when adding the inverse of `own` carries. The
// GPU adds up two carries in one instruction.
__device__ __forceinline__ void count_if_greater(int& count, std::uint32_t other,
                                                 std::uint32_t own) {
  asm("{ .reg .u32 unused;\n"
      "  add.cc.u32 unused, %1, %2;\n"
      "  addc.u32 %0, %0, 0; }"
      : "+r"(count)
      : "r"(other), "r"(~own));
}

__device__ __forceinline__ void count_if_greater(int& count, std::uint64_t other,
                                                 std::uint64_t own) {
  asm("{ .reg .u64 unused;\n"
      "  add.cc.u64 unused, %1, %2;\n"
      "  addc.u32 %0, %0, 0; }"
      : "+r"(count)
      : "l"(other), "l"(~own));
}

template <class Word>
__device__ __forceinline__ int count_greater(const Word* ordered, unsigned length, Word own) {
  constexpr int per_step = sizeof(Word) == 4 ? 16 : 8;
  int greater = 0;
  const auto compare = [&](int count) {
#pragma unroll
    for (int i = 0; i < count; ++i) count_if_greater(greater, ordered[i], own);
    ordered += count;
  };
#pragma unroll 1
  for (; length >= per_step; length -= per_step) compare(per_step);
  if (length >= per_step / 2) compare(per_step / 2);
  if (length % (per_step / 2) == 0) return greater;
#pragma unroll
  for (int count = per_step / 4; count > 0; count /= 2) {
    if ((length & count) != 0) compare(count);
  }
  return greater;
}

// The whole warp replaces each of a segment's keys with the number of those that are greater.
template <class Word>
__device__ __forceinline__ void replace_with_counts(Word* ordered, int length) {
  using Network = SortingNetwork<Word, 4>;
  static_assert(longest_short_segment <= Network::size);
  Word* const first = ordered + own_lane();
  const int left = length - static_cast<int>(own_lane());
  Word own[Network::per_lane];
#pragma unroll
  for (int item = 0; item < Network::per_lane; ++item) {
    own[item] = item * warp_threads < left ? first[std::ptrdiff_t{item} * warp_threads] : ~Word{0};
  }
  const Network sorted(own);
#pragma unroll
  for (int item = 0; item < Network::per_lane; ++item) {
    if (item == Network::per_lane - 1 && item * warp_threads >= length) break;
    const int greater = max(length - sorted.count_up_to(own[item]), 0);  // The padding may tie.
    if (item * warp_threads < left) first[std::ptrdiff_t{item} * warp_threads] = greater;
  }
}

// Equal keys all claim the last of their positions. Returns how many later slots have claimed it. A
// thread's items are visited from last to first, so subtracting that keeps equal keys in their
// order.
template <int Longest>
__device__ __forceinline__ int claim(int& claims, unsigned position) {
  if (!__any_sync(whole_warp, atomicAdd(&claims, 1) != 0)) return 0;
  __syncwarp();
  // Enough to tell apart the positions that a warp claims at once.
  constexpr int bits = warp_threads + 2 * Longest <= 256 ? 8 : 9;
  const unsigned sharing = lanes_sharing_digit<bits>(position, whole_warp, opaque_whole_warp());
  const int later = claims - __popc(sharing & first_lanes(own_lane() + 1));
  __syncwarp();
  return later;
}

// Ranks the segments of up to Longest keys that begin before slot `limit`. The warp has written
// their ordered bits, and has called replace_with_counts for those that are too long to count.
template <int Longest, class Word, class Value>
__device__ __forceinline__ ShortPermutation rank_short_segments(ShortStorage<Word, Value>& storage,
                                                                const Heads& heads,
                                                                int items_per_thread, int limit) {
  detail::for_each_item<short_items_per_thread>(
      items_per_thread, [&](int item) { storage.claims[item * warp_threads + own_lane()] = 0; });
  __syncwarp();
#pragma unroll 1
  for (int item = items_per_thread - 1; item >= 0; --item) {
    const int slot = item * warp_threads + own_lane();
    const int2 segment = heads.segment_in(item);
    const int length = segment.y - segment.x;
    const bool is_sorted_here = segment.x < limit && length <= Longest;
    int position = slot;
    if (is_sorted_here) {
      const Word own = storage.ordered[slot];
      position = segment.y - 1 -
                 (length > longest_counted_segment
                      ? static_cast<int>(own)
                      : count_greater(storage.ordered + segment.x, length, own));
    }
    position -= claim<Longest>(storage.claims[position], position);
    storage.origins[position] = is_sorted_here ? slot : no_origin;
    storage.begins[slot] = segment.x;
  }
  __syncwarp();

  ShortPermutation permutation{static_cast<int>(own_lane()), items_per_thread, {}};
  detail::for_each_item<short_items_per_thread>(items_per_thread, [&](int item) {
    permutation.origins[item] = storage.origins[item * warp_threads + own_lane()];
  });
  return permutation;
}

}  // namespace warpbook::detail::sort
