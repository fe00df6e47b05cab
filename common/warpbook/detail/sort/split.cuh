// The segmented sort's first stage: a warp looks at up to 32 segments, sorts the short ones on the
// spot, and lists the others for the later stages.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/any_offsets.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/divisor.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/lists.cuh"
#include "warpbook/detail/sort/scratch.cuh"
#include "warpbook/detail/sort/short_segments.cuh"

namespace warpbook::detail::sort {

inline constexpr int split_warps = 4;
inline constexpr int split_blocks_per_multiprocessor = 8;

// A warp tile's slots leave out the gaps between its rows. This puts them back, for Permutation.
struct AcrossGaps {
  // Rows that are further apart get a warp tile each, so that the distances fit in 32 bits.
  static constexpr std::uint64_t max_gap = 1 << 22;

  Divisor length;
  unsigned gap;

  __device__ std::ptrdiff_t operator()(int ahead) const {
    const unsigned distance = ahead + length.divide(own_lane() + ahead).quotient * gap;
    return distance;
  }
};

// Sorts `size` items from `start`. A lane may give a segment among them, by its first slot and its
// length, or else a length of 0.
template <class Order, class Key, class Value, class Word = typename Order::Word>
__device__ __forceinline__ void sort_short_segments(ShortStorage<Word, Value>& storage,
                                                    unsigned (&head_bits)[warp_threads],
                                                    const Arrays<Key, Value>& arrays,
                                                    std::uint64_t start, int size, unsigned head,
                                                    int length, const AnyOffsets& offsets,
                                                    const Order& order) {
  const int lane = own_lane();
  const int items_per_thread =
      Tile<warp_threads, short_items_per_thread>::items_per_thread_for(size);
  const auto for_each_item = [&](auto use) {
    detail::for_each_item<short_items_per_thread>(items_per_thread, use);
  };
  const Key* const from = arrays.input.keys + start + lane;
  Word keys[short_items_per_thread]{};
  const auto with_distance = [&](auto use) {
    if (offsets.gap() == 0) return use(Contiguous{});
    use(AcrossGaps{Divisor(offsets.row_length()), static_cast<unsigned>(offsets.gap())});
  };
  with_distance([&](auto distance) {
    for_each_item([&](int item) {
      keys[item] = item * warp_threads < size - lane ? from[distance(item * warp_threads)] : 0;
    });
  });
  if (offsets.gap() == 0) prefetch_items<warp_threads>(arrays.input.values, start, size);

  head_bits[lane] = lane == size / warp_threads ? 1U << size % warp_threads : 0;
  __syncwarp();
  if (length > 0) atomicOr(&head_bits[head / warp_threads], 1U << head % warp_threads);
  __syncwarp();
  const Heads heads(head_bits[lane]);
  for_each_item([&](int item) {
    storage.ordered[item * warp_threads + lane] = order.ordered_bits(keys[item]);
  });
  __syncwarp();
  for (unsigned lanes = __ballot_sync(whole_warp, length > longest_counted_segment); lanes != 0;
       lanes &= lanes - 1) {
    const unsigned owner = __ffs(lanes) - 1;
    replace_with_counts(storage.ordered + from_lane(head, owner), from_lane(length, owner));
  }
  const auto permutation =
      rank_short_segments<longest_short_segment>(storage, heads, items_per_thread, size);

  Key* const to = arrays.output.keys + start + lane;
  for_each_item([&](int item) { storage.ordered[item * warp_threads + lane] = keys[item]; });
  __syncwarp();
  with_distance([&](auto distance) {
    permutation.for_each_slot([&](int item, int ahead) {
      to[distance(ahead)] = storage.ordered[permutation.origins[item]];
    });
    const auto index_of = [&](int item) {
      return permutation.origins[item] - storage.begins[item * warp_threads + lane];
    };
    permutation.move_or_number(arrays.input.values, arrays.output.values, start, storage.staging,
                               index_of, distance);
  });
}

__device__ inline std::uint64_t length_of(const ItemRange& segment) {
  return segment.end > segment.begin ? segment.end - segment.begin : 0;
}

// Lane i gets segment first + i, or an empty one from `past` on.
__device__ __forceinline__ ItemRange segment_of_lane(const AnyOffsets& offsets, std::uint64_t first,
                                                     std::uint64_t past) {
  return offsets.between(min(first + own_lane(), past), min(first + own_lane() + 1, past));
}

// A warp tile takes as many short neighbours as fit. Offsets that decrease are not short. `own`
// is segment first + lane, as if there were no gaps.
template <class Order, class Key, class Value>
__device__ __forceinline__ void sort_those_that_are_short(const Arrays<Key, Value>& arrays,
                                                          const AnyOffsets& offsets,
                                                          std::uint64_t first, const ItemRange& own,
                                                          unsigned warp, const Order& order) {
  __shared__ ShortStorage<typename Order::Word, Value> storages[split_warps];
  __shared__ unsigned head_bits[split_warps][warp_threads];
  const bool is_short = own.end - own.begin <= longest_short_segment;
  for (unsigned left = __ballot_sync(whole_warp, is_short && own.end > own.begin); left != 0;) {
    const unsigned opener = __ffs(left) - 1;
    const std::uint64_t start = from_lane(own.begin, opener);
    const bool fits =
        is_short && own.end - start <= short_tile_size && offsets.gap() <= AcrossGaps::max_gap;
    const unsigned misfits = __ballot_sync(whole_warp, own_lane() > opener && !fits);
    const unsigned past = misfits == 0 ? warp_threads : __ffs(misfits) - 1;
    const int size = from_lane(static_cast<int>(own.end - start), past - 1);
    const bool is_inside = own_lane() >= opener && own_lane() < past;
    sort_short_segments(storages[warp], head_bits[warp], arrays,
                        start + (first + opener) * offsets.gap(), size, own.begin - start,
                        is_inside ? own.end - own.begin : 0, offsets, order);
    left &= ~first_lanes(past);
  }
}

struct SplitJob {
  AnyOffsets offsets;
  Lists lists;
  // If it is given, one extra block zeroes it and fills the lists alone, which spares a launch.
  ListCounters* counters_to_zero;
};

__device__ __forceinline__ void list_in_one_block(const SplitJob& job) {
  if (threadIdx.x == 0) *job.counters_to_zero = {};
  __syncthreads();
  const std::uint64_t segments = job.offsets.segments();
  for (unsigned first = own_warp() * warp_threads; first < segments; first += blockDim.x) {
    const ItemRange own = segment_of_lane(job.offsets, first, segments);
    job.lists.add(own.begin, length_of(own));
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(split_warps* warp_threads, split_blocks_per_multiprocessor)
    split_by_length(Arrays<Key, Value> arrays, const __grid_constant__ SplitJob job, Order order) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  const unsigned blocks = job.counters_to_zero == nullptr ? gridDim.x : gridDim.x - 1;
  if (blockIdx.x == blocks) return list_in_one_block(job);

  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  const std::uint64_t segments = job.offsets.segments();
  // A warp takes fewer than 32 if that keeps more of the warps busy.
  const unsigned warps = blocks * split_warps;
  const unsigned share = segments / warp_threads >= warps
                             ? warp_threads
                             : cuda::ceil_div(static_cast<unsigned>(segments), warps);
  for (std::uint64_t first = std::uint64_t{blockIdx.x * split_warps + warp} * share;
       first < segments; first += std::uint64_t{warps} * share) {
    const ItemRange own =
        segment_of_lane(job.offsets.without_gaps(), first, min(first + share, segments));
    if (job.counters_to_zero == nullptr) {
      job.lists.add(own.begin + (first + own_lane()) * job.offsets.gap(), length_of(own));
    }
    sort_those_that_are_short(arrays, job.offsets, first, own, warp, order);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
