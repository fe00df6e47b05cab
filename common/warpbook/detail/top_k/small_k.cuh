// For a k whose lists fit in shared memory: a thread group searches a segment, and ranks what it
// found.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/top_k/rank.cuh"
#include "warpbook/detail/top_k/results.cuh"
#include "warpbook/detail/top_k/search.cuh"
#include "warpbook/detail/top_k/short_segments.cuh"

namespace warpbook::detail::top_k {

inline constexpr int largest_small_k = k_per_thread * max_threads;

// A little under what the thread group can rank, so that the largest fits in the 64 KiB that any
// GPU has.
__host__ __device__ constexpr unsigned capacity_of(unsigned threads) { return threads * 11 / 4; }

// In 16-byte words: two lists and a histogram.
__host__ __device__ constexpr unsigned shared_words_of(unsigned threads) {
  return capacity_of(threads) + 2 + threads + 1;
}

// A thread group's shared memory. Once the search is over, the first list holds what it found.
struct GroupMemory {
  std::int64_t* lists;
  std::int64_t* second_list;
  Histogram histogram;

  [[nodiscard]] __device__ const std::int64_t* found() const { return lists + 1; }
};

// One segment's results, as its thread group writes them.
template <class Key>
struct SegmentSlots {
  const Results<Key>& results;
  std::uint64_t first_slot;
  std::int64_t first_entry;  // The segment's start on level 0.
  unsigned kept;

  // key_of(slot) and entry_of(slot) give the results. Neighbouring threads write neighbouring
  // slots.
  template <class Group, class KeyOf, class EntryOf>
  __device__ __forceinline__ void write(KeyOf key_of, EntryOf entry_of) const {
#pragma unroll 1
    for (unsigned slot = Group::thread(); slot < results.slots(); slot += Group::threads()) {
      const bool is_empty = slot >= kept;
      results.write(first_slot + slot, is_empty ? 0 : key_of(slot),
                    is_empty ? -1 : entry_of(slot) - first_entry);
    }
  }
};

template <class Group, class Iterator, class Order, class Key = typename Order::Key>
__device__ __forceinline__ void write_sorted(Group& group, const KeyArray<Iterator>& input,
                                             unsigned count, const Order& order,
                                             const GroupMemory& memory,
                                             const SegmentSlots<Key>& slots) {
  using Word = typename Order::Word;
  Key keys[ranked_per_thread]{};
  Word ordered[ranked_per_thread]{};
  unsigned ranks[ranked_per_thread]{};
  top_k::for_each_own<Group>(count, [&](int item, unsigned slot) {
    if (slot < count) keys[item] = input[memory.found()[slot]];
  });
  top_k::for_each_own<Group>(count, [&](int item, unsigned slot) {
    ordered[item] = slot < count ? order.ordered_bits(keys[item]) : ~Word{0};
  });

  // Both ways take over the second list and the bins.
  auto* const sorted = reinterpret_cast<Word*>(memory.second_list);
  if (std::is_same_v<Group, OneWarp> || count < fewest_ranked_in_bins ||
      !top_k::rank_in_bins(group, ordered, count, memory.histogram,
                           reinterpret_cast<std::uint64_t*>(memory.second_list), ranks)) {
    top_k::rank_by_merging<Group>(ordered, count, sorted, ranks);
  }

  Word* const origins = sorted + k_per_thread * Group::threads();
  top_k::for_each_own<Group>(count, [&](int item, unsigned slot) {
    if (slot >= count || ranks[item] >= slots.kept) return;
    sorted[ranks[item]] = keys[item];
    origins[ranks[item]] = slot;
  });
  Group::sync();
  slots.template write<Group>([&](unsigned rank) { return sorted[rank]; },
                              [&](unsigned rank) { return memory.found()[origins[rank]]; });
}

// The list is in the input's order already, so only its few spare keys have to go.
template <class Group, class Iterator, class Order>
__device__ __forceinline__ void write_unsorted(Group& group, const KeyArray<Iterator>& input,
                                               unsigned count, const Order& order,
                                               const GroupMemory& memory,
                                               const SegmentSlots<typename Order::Key>& slots) {
  using Word = typename Order::Word;
  constexpr unsigned size = 4;
  const bool has_spares = count > slots.kept;
  if (has_spares) {
    const unsigned first = size * Group::thread();
    HeldEntries<Group, Word, size> held{{{}, 0, first}, (count + size - 1) / size};
    if (first < count) {
      held.own.valid = first_lanes(min(size, count - first));
#pragma unroll
      for (unsigned i = 0; i < size; ++i) {
        held.own.ordered[i] = order.ordered_bits(input[memory.found()[min(first + i, count - 1)]]);
      }
    }
    const Threshold<Word> threshold =
        top_k::find_threshold<Word>(group, held, memory.histogram, slots.kept, slots.kept);
    top_k::list_passing(group, held, threshold, count, memory.second_list);
  }
  const auto entry_of = [&](unsigned slot) {
    return memory.found()[has_spares ? memory.second_list[slot] : slot];
  };
  slots.template write<Group>([&](unsigned slot) { return input[entry_of(slot)]; }, entry_of);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <bool IsSorted, class Group, class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(Group::block_threads, Group::blocks_per_multiprocessor)
    take_segments(const __grid_constant__ Tree<Iterator> tree, Segments segments, Order order,
                  Quota quota, const __grid_constant__ Results<typename Order::Key> results) {
  Group group;
  const unsigned in_block = Group::in_block();
  uint4* const words = &dynamic_shared<uint4>() + in_block * shared_words_of(Group::threads());
  auto* const lists = reinterpret_cast<std::int64_t*>(words);
  const GroupMemory memory{lists, lists + quota.list_size(), {words + quota.list_size()}};
  wait_for_previous_kernel();

  const auto take = [&](std::uint64_t segment, const Range& items) {
    const unsigned k = results.ks.read(segment);
    const unsigned count =
        k == 0 ? 0
               : top_k::search(group, tree, items, order, quota.with_k(k), memory.histogram, lists);
    const SegmentSlots<typename Order::Key> slots{results, segment * results.slots(),
                                                  tree.lead + items.begin, min(count, k)};
    if constexpr (IsSorted) {
      top_k::write_sorted(group, tree.level(0), count, order, memory, slots);
    } else {
      top_k::write_unsorted(group, tree.level(0), count, order, memory, slots);
    }
    if (Group::thread() == 0) results.report(segment, slots.kept);
    Group::sync();
  };
  top_k::for_each_segment<Group>(
      segments, std::uint64_t{blockIdx.x} * Group::per_block() + in_block,
      std::uint64_t{gridDim.x} * Group::per_block(), longest_short_for(results.slots()), take);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
