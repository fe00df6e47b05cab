// After passes over only the top digits: finds the buckets of keys that share them, sorts the short
// ones on the spot, and lists the others for the stages that sort segments.
//
// A warp owns the buckets that begin in its window of the array. It looks at the keys past them
// while their owners may be moving those, but only at their top digits, which stay the same in each
// slot.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/relaxed.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/lists.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"
#include "warpbook/detail/sort/short_segments.cuh"

namespace warpbook::detail::sort {

inline constexpr int bucket_warps = 4;
inline constexpr int bucket_blocks_per_multiprocessor = 6;

// So that a warp tile holds the end of each short bucket that begins in the window.
inline constexpr int window_size = short_tile_size - longest_short_bucket;

template <class Order, class Key = typename Order::Key>
struct BucketedKeys {
  Key* keys;
  std::uint64_t count;
  Order order;
  Key low_bits;

  [[nodiscard]] __device__ Key key(std::uint64_t index) const { return load_relaxed(keys + index); }
  [[nodiscard]] __device__ bool are_apart(Key own_bits, Key other) const {
    return (own_bits ^ other) > low_bits;
  }

  // Whether a bucket begins in the window.
  [[nodiscard]] __device__ bool has_head(std::uint64_t start) const {
    return start == 0 || are_apart(order.ordered_bits(key(start - 1)),
                                   order.ordered_bits(key(min(start + window_size, count) - 1)));
  }

  // Steps that grow, and then a binary search. The bucket is not short.
  [[nodiscard]] __device__ std::uint64_t length_of_bucket(std::uint64_t begin) const {
    const Key own_bits = order.ordered_bits(key(begin));
    const auto reaches = [&](std::uint64_t length) {
      return length <= count - begin &&
             !are_apart(own_bits, order.ordered_bits(key(begin + length - 1)));
    };
    std::uint64_t length = longest_short_bucket;
    while (reaches(4 * length)) length *= 4;
    for (std::uint64_t step = 2 * length; step > 0; step /= 2) {
      if (reaches(length + step)) length += step;
    }
    return length;
  }
};

// Returns, in a few lanes, the slot at which a bucket begins that is not short; in the others, -1.
template <class Order, class Value, class Key = typename Order::Key>
__device__ __forceinline__ int sort_window(ShortStorage<Key, Value>& storage,
                                           const BucketedKeys<Order>& bucketed,
                                           const Arrays<Key, Value>& arrays, std::uint64_t start) {
  constexpr int items_per_thread = short_items_per_thread;
  const int lane = own_lane();
  const int size = min(bucketed.count - start, std::uint64_t{short_tile_size});
  const Key key_before = bucketed.key(start == 0 ? 0 : start - 1);
  Key* const first = bucketed.keys + start + lane;
  Key keys[items_per_thread];
#pragma unroll
  for (int item = 0; item < items_per_thread; ++item) {
    keys[item] = item * warp_threads < size - lane ? load_relaxed(first + item * warp_threads)
                                                   : bucketed.order.last_key();
  }

  __syncwarp();
#pragma unroll
  for (int item = 0; item < items_per_thread; ++item) {
    storage.ordered[item * warp_threads + lane] = bucketed.order.ordered_bits(keys[item]);
  }
  __syncwarp();
  unsigned head_bits = 0;
  bool is_out_of_order = false;
#pragma unroll
  for (int item = 0; item < items_per_thread; ++item) {
    const int slot = item * warp_threads + lane;
    const Key own_bits = bucketed.order.ordered_bits(keys[item]);
    const Key before =
        slot == 0 ? bucketed.order.ordered_bits(key_before) : storage.ordered[slot - 1];
    const unsigned bits = __ballot_sync(whole_warp, bucketed.are_apart(own_bits, before));
    if (lane == item) head_bits = bits;
    is_out_of_order |= own_bits < before;
  }
  if (lane == 0 && start == 0) head_bits |= 1U;
  if (lane == size / warp_threads && size < short_tile_size) {
    head_bits |= 1U << size % warp_threads;
  }
  const Heads heads(head_bits);
  const int limit = min(size, window_size);

  if (__any_sync(whole_warp, is_out_of_order)) {
    prefetch_items<warp_threads>(arrays.output.values, start, limit);
    const auto permutation =
        rank_short_segments<longest_short_bucket>(storage, heads, items_per_thread, limit);
#pragma unroll
    for (int item = 0; item < items_per_thread; ++item) {
      storage.ordered[item * warp_threads + lane] = keys[item];
    }
    __syncwarp();
    permutation.for_each_slot([&](int item, int ahead) {
      store_relaxed(first + ahead, storage.ordered[permutation.origins[item]]);
    });
    permutation.move(arrays.output.values, arrays.output.values, start, storage.staging);
  }

  const int head = heads.last_in_own_word();
  const bool is_long = heads.first_after_own_word() - head > longest_short_bucket;
  return head_bits != 0 && head < limit && is_long ? head : -1;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(bucket_warps* warp_threads, bucket_blocks_per_multiprocessor)
    find_buckets(Arrays<Key, Value> arrays, AnyCount counted, Order order, const Progress* progress,
                 Lists lists) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  if (progress->lowest_digit_index == 0) return;
  const int shift = order.begin_bit + progress->lowest_digit_index * digit_bits;
  const BucketedKeys<Order> bucketed{arrays.output.keys, counted.read(), order,
                                     (Key{1} << shift) - 1};
  __shared__ ShortStorage<Key, Value> storages[bucket_warps];
  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.

  // Each lane keeps the begin of one longer bucket, so that 32 searches for an end go in step.
  std::uint64_t kept_begin = 0;
  unsigned kept = 0;
  const auto list_kept = [&] {
    lists.add(kept_begin, own_lane() < kept ? bucketed.length_of_bucket(kept_begin) : 0);
    kept = 0;
  };

  // Two keys tell whether a window lies inside one bucket. Each lane tests one of the warp's
  // windows.
  const std::uint64_t stride = std::uint64_t{gridDim.x} * bucket_warps * window_size;
  std::uint64_t next = std::uint64_t{blockIdx.x * bucket_warps + warp} * window_size;
  std::uint64_t first = 0;
  for (unsigned windows = 0; windows != 0 || next < bucketed.count || kept != 0;) {
    if (windows != 0) {
      const std::uint64_t start = first + (__ffs(windows) - 1) * stride;
      windows &= windows - 1;
      if (windows != 0) {
        const std::uint64_t ahead = first + (__ffs(windows) - 1) * stride;
        prefetch_items<warp_threads>(bucketed.keys, ahead,
                                     min(bucketed.count - ahead, std::uint64_t{window_size}));
      }
      const int head = sort_window(storages[warp], bucketed, arrays, start);
      for (unsigned lanes = __ballot_sync(whole_warp, head >= 0); lanes != 0; lanes &= lanes - 1) {
        const int its_head = from_lane(head, __ffs(lanes) - 1);
        if (own_lane() == kept++) kept_begin = start + its_head;
      }
    } else if (next < bucketed.count) {
      first = next;
      next += warp_threads * stride;
      const std::uint64_t start = first + own_lane() * stride;
      windows = __ballot_sync(whole_warp, start < bucketed.count && bucketed.has_head(start));
    }
    const bool is_done = windows == 0 && next >= bucketed.count;
    if (is_done ||
        kept > warp_threads - cuda::ceil_div<unsigned>(window_size, longest_short_bucket)) {
      list_kept();
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
