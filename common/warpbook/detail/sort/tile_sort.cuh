// Work items that fit in shared memory: a thread group, which is a warp or a block, sorts each by
// every digit that varies in it.
//
// The keys stay where they were loaded. What moves is a 32-bit tag for each: two of its digits, and
// its origin. After two digits, each tag fetches the next two from its key. So a digit costs the
// same whatever the width of the keys and values.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/radix_rank/rank.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/permutation.cuh"
#include "warpbook/detail/sort/variation.cuh"
#include "warpbook/detail/sort/work_items.cuh"

namespace warpbook::detail::sort {

template <class Group>
inline constexpr int groups_per_block = Group::threads == warp_threads ? 4 : 1;

template <class Group, class Key, class Value>
struct TileSortStorage {
  static_assert(Group::size <= 65536, "A position in a tile must fit in 16 bits.");
  static_assert(Group::threads % warp_threads == 0, "A tile is sorted by whole warps.");
  using Rank = RadixRank<Group::threads, Group::items_per_thread, digit_bits, false>;

  struct Sorting {
    unsigned tags[Group::size];
    Key keys[Group::size];
  };

  typename Rank::Storage rank;
  alignas(16) unsigned variations[Group::threads / warp_threads];
  union {
    Sorting sorting;
    Staged<Value> staging[Group::size];
  };
};

template <class Group, class Order, class Value, class Key = typename Order::Key>
__device__ __forceinline__ void sort_tile(TileSortStorage<Group, Key, Value>& storage,
                                          const Arrays<Key, Value>& arrays, const WorkItem& work,
                                          int items_per_thread, const Order& order) {
  using Word = typename Order::Word;
  constexpr unsigned origin_mask = 0xFFFF;
  typename TileSortStorage<Group, Key, Value>::Rank rank(storage.rank, threadIdx.x % Group::threads,
                                                         items_per_thread);
  const auto for_each_item = [&](auto use) {
    detail::for_each_item<Group::items_per_thread>(items_per_thread, use);
  };
  const int first = rank.position(0);
  const int left = work.size() - first;
  unsigned* const sorted_tags = storage.sorting.tags;
  Key* const keys = storage.sorting.keys;

  // 1. Load. Padding starts last and sorts last, so it stays past the real keys. No float is last
  // by every digit of a descending sort, so among floats the padding's tags are set apart.
  const auto padding = [&](int item) {
    return Order::is_integer || item * warp_threads < left ? 0 : ~origin_mask;
  };
  const Key* const from = arrays.input.keys + work.start();
  const Key first_key = from[0];
  Word loaded[Group::items_per_thread]{};
  for_each_item([&](int item) {
    loaded[item] =
        item * warp_threads < left ? (from + first)[item * warp_threads] : order.last_key();
  });
  sync_threads<Group::threads>();  // The last work item has left the storage.
  unsigned tags[Group::items_per_thread]{};
  Differences<Word> differences;
  const auto bits_of = [&](Key key) -> Word { return order.ordered_bits(key) >> order.begin_bit; };
  // Computed ahead of the loop, this saves 16-bit keys up to 6% and costs 32-bit ones up to 14%.
  const Word early_first_bits = bits_of(first_key);
  for_each_item([&](int item) {
    const int slot = first + item * warp_threads;
    keys[slot] = loaded[item];
    const Word bits = bits_of(loaded[item]);
    tags[item] = static_cast<unsigned>(bits) << 16U | slot | padding(item);
    if (item * warp_threads < left) {
      differences.add(bits, sizeof(Key) == 2 ? early_first_bits : bits_of(first_key));
    }
  });
  __syncwarp();
  const Variation variation = Group::threads == warp_threads
                                  ? differences.in_warp()
                                  : differences.in_block(storage.variations);

  // 2. Sort the tags.
  int tagged_index = 0;
#pragma unroll 1
  for (unsigned digits = from_lane(variation.digits_to_sort(), 0); digits != 0;
       digits &= digits - 1) {
    const int digit_index = __ffs(digits) - 1;
    if (digit_index >= tagged_index + 2) {
      tagged_index = digit_index;
      const int shift = order.begin_bit + digit_index * digit_bits;
      for_each_item([&](int item) {
        const Word bits = order.ordered_bits(keys[tags[item] & origin_mask]);
        tags[item] =
            __byte_perm(tags[item], static_cast<unsigned>(bits >> shift), 0x5410) | padding(item);
      });
    }
    const unsigned selector = 0x4442 + digit_index - tagged_index;
    const auto digit_of = [=](unsigned tag) { return __byte_perm(tag, 0, selector); };
    rank.count_digits(tags, digit_of);
    rank.for_each_rank(tags, digit_of, [&](int item, int to) { sorted_tags[to] = tags[item]; });
    sync_threads<Group::threads>();
    for_each_item([&](int item) { tags[item] = sorted_tags[first + item * warp_threads]; });
  }

  // 3. Store. Chunks go to the spare array, from which they are merged.
  const bool is_whole = work.chunks == 1;
  if (is_whole && arrays.is_in_place() && variation.bits == 0) return;
  Key* const to = (is_whole ? arrays.output.keys : arrays.spare.keys) + work.start() + first;
  Permutation<Group::threads, Group::items_per_thread> permutation{first, items_per_thread, {}};
  auto& origins = permutation.origins;
  for_each_item([&](int item) {
    origins[item] =
        item * warp_threads < left ? static_cast<int>(tags[item] & origin_mask) : no_origin;
  });
  permutation.for_each_slot([&](int item, int ahead) { to[ahead] = keys[origins[item]]; });
  permutation.move_or_number(
      arrays.input.values, is_whole ? arrays.output.values : arrays.spare.values, work.start(),
      storage.staging, [&](int item) { return work.offset_of(work.chunk) + origins[item]; });
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Launches for different lengths touch different items, so only the first need wait for the lists,
// and the others run beside it. None ends before the previous one, so a later stage waits for all.
template <class Group, class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(groups_per_block<Group>* Group::threads,
                                  Group::blocks_per_multiprocessor)
    sort_segment_tiles(Arrays<Key, Value> arrays, TileWork work_items, Order order) {
  if (work_items.needs_previous_kernel) wait_for_previous_kernel();
  let_next_kernel_start();
  constexpr int groups = groups_per_block<Group>;
  const int group =
      groups == 1 ? 0 : from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  auto& storage = dynamic_shared<TileSortStorage<Group, Key, Value>[groups]>()[group];

  const std::uint64_t count = work_items.size();
  const unsigned stride = gridDim.x * groups;
  for (std::uint64_t index = blockIdx.x * groups + group; index < count; index += stride) {
    const WorkItem work = work_items[index];
    if (work.size() == 0) continue;
    prefetch_items<Group::threads>(arrays.input.values, work.start(), work.size());
    if (index + stride < count) {
      const WorkItem next = work_items[index + stride];
      prefetch_items<Group::threads>(arrays.input.keys, next.start(), next.size());
    }
    const int items_per_thread = from_lane(Group::items_per_thread_for(work.size()), 0);
    sort_tile<Group>(storage, arrays, work, items_per_thread, order);
  }
  if (blockIdx.x == 0) wait_for_previous_kernel();
}

// A block for each chunk. A small sort is mostly latency, so nothing else comes before its loads.
// With IsFull there is no branch between a thread's items either, which pays once most of them are
// in use.
template <class Group, bool IsFull, class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(Group::threads)
    sort_chunks(Arrays<Key, Value> arrays, ArrayChunks chunks, Order order) {
  let_next_kernel_start();
  const WorkItem work = chunks[blockIdx.x];
  if (work.size() > 0) {
    const int items_per_thread =
        IsFull ? Group::items_per_thread : from_lane(Group::items_per_thread_for(work.size()), 0);
    sort_tile<Group>(dynamic_shared<TileSortStorage<Group, Key, Value>>(), arrays, work,
                     items_per_thread, order);
  }
  wait_for_previous_kernel();  // So that the next kernel waits for that one too.
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
