// The segmented sort's first stage: a warp looks at 32 segments, sorts the short ones on the spot,
// and lists the others for the later stages.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/lists.cuh"
#include "warpbook/detail/sort/short_segments.cuh"

namespace warpbook::detail::sort {

inline constexpr int split_warps = 4;
inline constexpr int split_blocks_per_multiprocessor = 8;

// Equal rows, with the methods of OffsetsView that are used here.
struct RowOffsets {
  std::uint64_t rows;
  std::uint64_t length;

  [[nodiscard]] static Span span() { return {}; }
  [[nodiscard]] static Span count_span() { return {}; }
  [[nodiscard]] __device__ std::uint64_t segments() const { return rows; }
  [[nodiscard]] __device__ std::uint64_t operator[](std::uint64_t row) const {
    return row * length;
  }
};

// Sorts `size` items from `start`. Each lane that `has_segment` gives the slot where one begins.
template <class Order, class Key, class Value, class Word = typename Order::Word>
__device__ __forceinline__ void sort_short_segments(ShortStorage<Word, Value>& storage,
                                                    unsigned (&head_bits)[warp_threads],
                                                    const Arrays<Key, Value>& arrays,
                                                    std::uint64_t start, int size, bool has_segment,
                                                    unsigned head, const Order& order) {
  const int lane = own_lane();
  const int items_per_thread =
      Tile<warp_threads, short_items_per_thread>::items_per_thread_for(size);
  const auto for_each_item = [&](auto use) {
    detail::for_each_item<short_items_per_thread>(items_per_thread, use);
  };
  const Key* const from = arrays.input.keys + start + lane;
  Word keys[short_items_per_thread]{};
  for_each_item([&](int item) {
    keys[item] = item * warp_threads < size - lane ? from[std::ptrdiff_t{item} * warp_threads] : 0;
  });
  prefetch_items<warp_threads>(arrays.input.values, start, size);

  head_bits[lane] = lane == size / warp_threads ? 1U << size % warp_threads : 0;
  __syncwarp();
  if (has_segment) atomicOr(&head_bits[head / warp_threads], 1U << head % warp_threads);
  __syncwarp();
  const Heads heads(head_bits[lane]);
  for_each_item([&](int item) {
    storage.ordered[item * warp_threads + lane] = order.ordered_bits(keys[item]);
  });
  const auto permutation =
      rank_short_segments<longest_short_segment>(storage, heads, items_per_thread, size);

  Key* const to = arrays.output.keys + start + lane;
  for_each_item([&](int item) { storage.ordered[item * warp_threads + lane] = keys[item]; });
  __syncwarp();
  permutation.for_each_slot(
      [&](int item, int ahead) { to[ahead] = storage.ordered[permutation.origins[item]]; });
  permutation.move_or_number(
      arrays.input.values, arrays.output.values, start, storage.staging, [&](int item) {
        return permutation.origins[item] - storage.begins[item * warp_threads + lane];
      });
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order, class Value, class Offsets, class Key = typename Order::Key>
__global__ void __launch_bounds__(split_warps* warp_threads, split_blocks_per_multiprocessor)
    split_by_length(Arrays<Key, Value> arrays, Offsets offsets, Lists lists, Order order) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  __shared__ ShortStorage<typename Order::Word, Value> storages[split_warps];
  __shared__ unsigned head_bits[split_warps][warp_threads];
  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  const std::uint64_t segments = offsets.segments();

  for (std::uint64_t first = (std::uint64_t{blockIdx.x} * split_warps + warp) * warp_threads;
       first < segments; first += std::uint64_t{gridDim.x} * blockDim.x) {
    const std::uint64_t begin = offsets[min(first + own_lane(), segments)];
    const std::uint64_t end = offsets[min(first + own_lane() + 1, segments)];
    lists.add(begin, end > begin ? end - begin : 0);

    // A warp tile takes as many short neighbours as fit. Offsets that decrease are not short.
    const bool is_short = end - begin <= longest_short_segment;
    for (unsigned left = __ballot_sync(whole_warp, is_short && end > begin); left != 0;) {
      const unsigned opener = __ffs(left) - 1;
      const std::uint64_t start = from_lane(begin, opener);
      const bool fits = is_short && end - start <= short_tile_size;
      const unsigned misfits = __ballot_sync(whole_warp, own_lane() > opener && !fits);
      const unsigned past = misfits == 0 ? warp_threads : __ffs(misfits) - 1;
      const int size = from_lane(static_cast<int>(end - start), past - 1);
      sort_short_segments(storages[warp], head_bits[warp], arrays, start, size,
                          own_lane() >= opener && own_lane() < past, begin - start, order);
      left &= ~first_lanes(past);
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
