// After passes over only the top digits: finds the buckets of keys that share them, sorts the short
// ones on the spot, and lists the others for the stages that sort segments.
//
// A warp owns the buckets that begin in its span of the array. It looks at the keys past them while
// their owners may be moving those, but only at their top digits, which stay the same in each slot.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/lists.cuh"
#include "warpbook/detail/sorting/relaxed.cuh"
#include "warpbook/detail/sorting/steps.cuh"
#include "warpbook/detail/sorting/stretch.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int bucket_warps = 4;
inline constexpr int bucket_blocks_per_multiprocessor = 6;

// So that a stretch holds the end of each short bucket that begins in the span.
inline constexpr int span_size = sorting::stretch_size - sorting::longest_short_bucket;

template <class Order, class Key = typename Order::Key>
struct BucketedKeys {
  Key* keys;
  std::uint64_t count;
  Order order;
  Key low_bits;

  [[nodiscard]] __device__ Key key(std::uint64_t index) const {
    return sorting::load_relaxed(keys + index);
  }
  [[nodiscard]] __device__ bool are_apart(Key field, Key other) const {
    return (field ^ other) > low_bits;
  }

  // Whether a bucket begins in the span.
  [[nodiscard]] __device__ bool has_head(std::uint64_t start) const {
    return start == 0 || are_apart(order.field(key(start - 1)),
                                   order.field(key(min(start + span_size, count) - 1)));
  }

  // Steps that grow, and then a binary search. The bucket is not short.
  [[nodiscard]] __device__ std::uint64_t length_of_bucket(std::uint64_t begin) const {
    const Key field = order.field(key(begin));
    const auto reaches = [&](std::uint64_t length) {
      return length <= count - begin && !are_apart(field, order.field(key(begin + length - 1)));
    };
    std::uint64_t length = sorting::longest_short_bucket;
    while (reaches(4 * length)) length *= 4;
    for (std::uint64_t step = 2 * length; step > 0; step /= 2) {
      if (reaches(length + step)) length += step;
    }
    return length;
  }
};

// Returns, in a few lanes, the slot at which a bucket begins that is not short; in the others, -1.
template <class Order, class Value, class Key = typename Order::Key>
__device__ __forceinline__ int sort_span(sorting::StretchStorage<Key, Value>& storage,
                                         const BucketedKeys<Order>& bucketed,
                                         const sorting::Arrays<Key, Value>& arrays,
                                         std::uint64_t start) {
  constexpr int rows = sorting::stretch_rows;
  const int lane = own_lane();
  const int size = min(bucketed.count - start, std::uint64_t{sorting::stretch_size});
  const Key key_before = bucketed.key(start == 0 ? 0 : start - 1);
  Key* const first = bucketed.keys + start + lane;
  Key keys[rows];
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    keys[row] = row * warp_threads < size - lane ? sorting::load_relaxed(first + row * warp_threads)
                                                 : bucketed.order.last_key();
  }

  __syncwarp();
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    storage.fields[row * warp_threads + lane] = bucketed.order.field(keys[row]);
  }
  __syncwarp();
  unsigned head_bits = 0;
  bool is_out_of_order = false;
#pragma unroll
  for (int row = 0; row < rows; ++row) {
    const int slot = row * warp_threads + lane;
    const Key field = bucketed.order.field(keys[row]);
    const Key before = slot == 0 ? bucketed.order.field(key_before) : storage.fields[slot - 1];
    const unsigned bits = __ballot_sync(whole_warp, bucketed.are_apart(field, before));
    if (lane == row) head_bits = bits;
    is_out_of_order |= field < before;
  }
  if (lane == 0 && start == 0) head_bits |= 1U;
  if (lane == size / warp_threads && size < sorting::stretch_size) {
    head_bits |= 1U << size % warp_threads;
  }
  const sorting::Heads heads(head_bits);
  const int limit = min(size, span_size);

  if (__any_sync(whole_warp, is_out_of_order)) {
    sorting::prefetch_items<warp_threads>(arrays.output.values, start, limit);
    const auto permutation =
        sorting::sort_stretch<sorting::longest_short_bucket>(storage, heads, rows, limit);
#pragma unroll
    for (int row = 0; row < rows; ++row) storage.fields[row * warp_threads + lane] = keys[row];
    __syncwarp();
    permutation.for_each_slot([&](int row, int ahead) {
      sorting::store_relaxed(first + ahead, storage.fields[permutation.origins[row]]);
    });
    permutation.move(arrays.output.values, arrays.output.values, start, storage.staging);
  }

  const int head = heads.last_in_own_row();
  const bool is_long = heads.first_after_own_row() - head > sorting::longest_short_bucket;
  return head_bits != 0 && head < limit && is_long ? head : -1;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(bucket_warps* warp_threads, bucket_blocks_per_multiprocessor)
    find_buckets(sorting::Arrays<Key, Value> arrays, sorting::ItemCount counted, Order order,
                 const sorting::Progress* progress, sorting::Lists lists) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  if (progress->lowest_place == 0) return;
  const int shift = order.begin_bit + progress->lowest_place * digit_bits;
  const BucketedKeys<Order> bucketed{arrays.output.keys, counted.read(), order,
                                     (Key{1} << shift) - 1};
  __shared__ sorting::StretchStorage<Key, Value> storages[bucket_warps];
  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.

  // Each lane keeps the begin of one longer bucket, so that 32 searches for an end go in step.
  std::uint64_t kept_begin = 0;
  unsigned kept = 0;
  const auto list_kept = [&] {
    lists.add(kept_begin, own_lane() < kept ? bucketed.length_of_bucket(kept_begin) : 0);
    kept = 0;
  };

  // Two keys tell whether a span lies inside one bucket. Each lane tests one of the warp's spans.
  const std::uint64_t stride = std::uint64_t{gridDim.x} * bucket_warps * span_size;
  std::uint64_t next = std::uint64_t{blockIdx.x * bucket_warps + warp} * span_size;
  std::uint64_t first = 0;
  for (unsigned spans = 0; spans != 0 || next < bucketed.count || kept != 0;) {
    if (spans != 0) {
      const std::uint64_t start = first + (__ffs(spans) - 1) * stride;
      spans &= spans - 1;
      if (spans != 0) {
        const std::uint64_t ahead = first + (__ffs(spans) - 1) * stride;
        sorting::prefetch_items<warp_threads>(
            bucketed.keys, ahead, min(bucketed.count - ahead, std::uint64_t{span_size}));
      }
      const int head = radix_sort::sort_span(storages[warp], bucketed, arrays, start);
      for (unsigned lanes = __ballot_sync(whole_warp, head >= 0); lanes != 0; lanes &= lanes - 1) {
        const int its_head = from_lane(head, __ffs(lanes) - 1);
        if (own_lane() == kept++) kept_begin = start + its_head;
      }
    } else if (next < bucketed.count) {
      first = next;
      next += warp_threads * stride;
      const std::uint64_t start = first + own_lane() * stride;
      spans = __ballot_sync(whole_warp, start < bucketed.count && bucketed.has_head(start));
    }
    const bool is_done = spans == 0 && next >= bucketed.count;
    if (is_done || kept > warp_threads - divide_up(span_size, sorting::longest_short_bucket)) {
      list_kept();
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
