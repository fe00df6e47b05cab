// The segmented sort's first stage: a warp looks at 32 segments, sorts the short ones on the spot,
// and lists the others for the later stages.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/lists.cuh"
#include "warpbook/detail/sorting/stretch.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::segmented_sort {

inline constexpr int split_warps = 4;
inline constexpr int split_blocks_per_multiprocessor = 8;

// Equal rows, with the part of OffsetsView's interface that is used here.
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
__device__ __forceinline__ void sort_short_segments(sorting::StretchStorage<Word, Value>& storage,
                                                    unsigned (&head_bits)[warp_threads],
                                                    const sorting::Arrays<Key, Value>& arrays,
                                                    std::uint64_t start, int size, bool has_segment,
                                                    unsigned head, const Order& order) {
  const int lane = own_lane();
  const int rows = sorting::Tile<warp_threads, sorting::stretch_rows>::rows_for(size);
  const auto for_each_row = [&](auto use) {
    detail::for_each_row<sorting::stretch_rows>(rows, use);
  };
  const Key* const from = arrays.input.keys + start + lane;
  Word keys[sorting::stretch_rows]{};
  for_each_row([&](int row) {
    keys[row] = row * warp_threads < size - lane ? from[std::ptrdiff_t{row} * warp_threads] : 0;
  });
  sorting::prefetch_items<warp_threads>(arrays.input.values, start, size);

  head_bits[lane] = lane == size / warp_threads ? 1U << size % warp_threads : 0;
  __syncwarp();
  if (has_segment) atomicOr(&head_bits[head / warp_threads], 1U << head % warp_threads);
  __syncwarp();
  const sorting::Heads heads(head_bits[lane]);
  for_each_row(
      [&](int row) { storage.fields[row * warp_threads + lane] = order.field(keys[row]); });
  const auto permutation =
      sorting::sort_stretch<sorting::longest_short_segment>(storage, heads, rows, size);

  Key* const to = arrays.output.keys + start + lane;
  for_each_row([&](int row) { storage.fields[row * warp_threads + lane] = keys[row]; });
  __syncwarp();
  permutation.for_each_slot(
      [&](int row, int ahead) { to[ahead] = storage.fields[permutation.origins[row]]; });
  permutation.move_or_number(
      arrays.input.values, arrays.output.values, start, storage.staging, [&](int row) {
        return permutation.origins[row] - storage.begins[row * warp_threads + lane];
      });
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order, class Value, class Offsets, class Key = typename Order::Key>
__global__ void __launch_bounds__(split_warps* warp_threads, split_blocks_per_multiprocessor)
    split_by_length(sorting::Arrays<Key, Value> arrays, Offsets offsets, sorting::Lists lists,
                    Order order) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  __shared__ sorting::StretchStorage<typename Order::Word, Value> storages[split_warps];
  __shared__ unsigned head_bits[split_warps][warp_threads];
  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  const std::uint64_t segments = offsets.segments();

  for (std::uint64_t first = (std::uint64_t{blockIdx.x} * split_warps + warp) * warp_threads;
       first < segments; first += std::uint64_t{gridDim.x} * blockDim.x) {
    const std::uint64_t begin = offsets[min(first + own_lane(), segments)];
    const std::uint64_t end = offsets[min(first + own_lane() + 1, segments)];
    lists.add(begin, end > begin ? end - begin : 0);

    // A stretch is as many short neighbours as fit. Offsets that decrease are not short.
    const bool is_short = end - begin <= sorting::longest_short_segment;
    for (unsigned left = __ballot_sync(whole_warp, is_short && end > begin); left != 0;) {
      const unsigned opener = __ffs(left) - 1;
      const std::uint64_t start = from_lane(begin, opener);
      const bool fits = is_short && end - start <= sorting::stretch_size;
      const unsigned misfits = __ballot_sync(whole_warp, own_lane() > opener && !fits);
      const unsigned past = misfits == 0 ? warp_threads : __ffs(misfits) - 1;
      const int size = from_lane(static_cast<int>(end - start), past - 1);
      segmented_sort::sort_short_segments(storages[warp], head_bits[warp], arrays, start, size,
                                          own_lane() >= opener && own_lane() < past, begin - start,
                                          order);
      left &= ~first_lanes(past);
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_sort
