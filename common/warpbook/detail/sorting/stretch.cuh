// Short segments: a warp holds a stretch of them in shared memory, and each key finds its place by
// counting the keys of its segment that are greater.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/radix_rank.cuh"
#include "warpbook/detail/sorting/sizes.cuh"
#include "warpbook/detail/sorting/values.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::sorting {

inline constexpr int stretch_rows = 11;
inline constexpr int stretch_size = stretch_rows * warp_threads;
using StretchPermutation = Permutation<warp_threads, stretch_rows>;

template <class Word, class Value>
struct StretchStorage {
  union {
    Word fields[stretch_size];
    Staged<Value> staging[stretch_size];
  };
  int claims[stretch_size];
  int origins[stretch_size];
  std::int16_t begins[stretch_size];  // Of each slot's segment.
};

// The slots at which segments begin. Lane r has the bits of row r, and the nearest heads outside
// it.
class Heads {
 public:
  static constexpr int far = 1 << 14;  // Where a head is taken to be if the stretch has none.

  __device__ __forceinline__ explicit Heads(unsigned bits) : bits_(bits) {
    const unsigned lane = own_lane();
    const unsigned rows = __ballot_sync(whole_warp, bits != 0);
    const unsigned earlier = rows & ((1U << lane) - 1);
    const unsigned later = rows & ~first_lanes(lane + 1);
    const int before = from_lane(last_in_own_row(), 31 - __clz(earlier));
    const int after = from_lane(lane * warp_threads + __ffs(bits) - 1, __ffs(later) - 1);
    before_ = earlier != 0 ? before : -far;
    after_ = later != 0 ? after : far;
  }

  [[nodiscard]] __device__ int last_in_own_row() const {
    return own_lane() * warp_threads + 31 - __clz(bits_);
  }
  [[nodiscard]] __device__ int first_after_own_row() const { return after_; }

  // The begin and end of the segment that holds this lane's slot of a row.
  [[nodiscard]] __device__ __forceinline__ int2 segment_in(int row) const {
    const unsigned bits = from_lane(bits_, row);
    const int before = from_lane(before_, row);
    const int after = from_lane(after_, row);
    const unsigned up_to_mine = bits & first_lanes(own_lane() + 1);
    const unsigned past_mine = bits ^ up_to_mine;
    return {up_to_mine != 0 ? row * warp_threads + 31 - __clz(up_to_mine) : before,
            past_mine != 0 ? row * warp_threads + __ffs(past_mine) - 1 : after};
  }

 private:
  unsigned bits_;
  int before_;
  int after_;
};

// Adds 1 if `field` is greater than `own`, which is when adding the inverse of `own` carries. The
// GPU adds up two carries in one instruction.
__device__ __forceinline__ void count_if_greater(int& count, std::uint32_t field,
                                                 std::uint32_t own) {
  asm("{ .reg .u32 unused;\n"
      "  add.cc.u32 unused, %1, %2;\n"
      "  addc.u32 %0, %0, 0; }"
      : "+r"(count)
      : "r"(field), "r"(~own));
}

__device__ __forceinline__ void count_if_greater(int& count, std::uint64_t field,
                                                 std::uint64_t own) {
  asm("{ .reg .u64 unused;\n"
      "  add.cc.u64 unused, %1, %2;\n"
      "  addc.u32 %0, %0, 0; }"
      : "+r"(count)
      : "l"(field), "l"(~own));
}

template <class Word>
__device__ __forceinline__ int count_greater(const Word* fields, unsigned length, Word own) {
  constexpr int group = sizeof(Word) == 4 ? 16 : 8;
  int greater = 0;
  const auto compare = [&](int count) {
#pragma unroll
    for (int i = 0; i < count; ++i) count_if_greater(greater, fields[i], own);
    fields += count;
  };
#pragma unroll 1
  for (; length >= group; length -= group) compare(group);
  if (length >= group / 2) compare(group / 2);
  if (length % (group / 2) == 0) return greater;
#pragma unroll
  for (int count = group / 4; count > 0; count /= 2) {
    if ((length & count) != 0) compare(count);
  }
  return greater;
}

// Equal keys all claim the last of their positions. Returns how many later slots have claimed it.
// Rows are visited from last to first, so subtracting that keeps equal keys in their order.
__device__ __forceinline__ int claim(int& claims, unsigned position) {
  if (!__any_sync(whole_warp, atomicAdd(&claims, 1) != 0)) return 0;
  __syncwarp();
  static_assert(warp_threads + 2 * longest_short_segment <= 256,
                "A row's positions differ in 8 bits.");
  const unsigned sharing = lanes_sharing_digit<8>(position, whole_warp, opaque_whole_warp());
  const int later = claims - __popc(sharing & first_lanes(own_lane() + 1));
  __syncwarp();
  return later;
}

// Sorts the segments of up to Longest keys that begin before slot `limit`. The warp has written
// their fields.
template <int Longest, class Word, class Value>
__device__ __forceinline__ StretchPermutation sort_stretch(StretchStorage<Word, Value>& storage,
                                                           const Heads& heads, int rows,
                                                           int limit) {
  detail::for_each_row<stretch_rows>(
      rows, [&](int row) { storage.claims[row * warp_threads + own_lane()] = 0; });
  __syncwarp();
#pragma unroll 1
  for (int row = rows - 1; row >= 0; --row) {
    const int slot = row * warp_threads + own_lane();
    const int2 segment = heads.segment_in(row);
    const int length = segment.y - segment.x;
    const bool is_sorted_here = segment.x < limit && length <= Longest;
    int position = slot;
    if (is_sorted_here) {
      position = segment.y - 1 -
                 sorting::count_greater(storage.fields + segment.x, length, storage.fields[slot]);
    }
    position -= claim(storage.claims[position], position);
    storage.origins[position] = is_sorted_here ? slot : no_origin;
    storage.begins[slot] = segment.x;
  }
  __syncwarp();

  StretchPermutation permutation{static_cast<int>(own_lane()), rows, {}};
  detail::for_each_row<stretch_rows>(rows, [&](int row) {
    permutation.origins[row] = storage.origins[row * warp_threads + own_lane()];
  });
  return permutation;
}

}  // namespace warpbook::detail::sorting
