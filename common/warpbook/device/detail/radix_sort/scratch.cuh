// The sizes of a sort's tiles, and where each part of its scratch lies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/device/detail/radix_sort/items.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"

namespace warpbook::detail::radix_sort {

template <int Threads, int ItemsPerThread, int BlocksPerMultiprocessor = 1>
struct Tile {
  static_assert(ItemsPerThread >= 1, "A radix sort's policy must give a thread room for an item.");
  static constexpr int threads = Threads;
  static constexpr int items_per_thread = ItemsPerThread;
  static constexpr int blocks_per_multiprocessor = BlocksPerMultiprocessor;
  static constexpr int size = Threads * ItemsPerThread;
};

// A policy gives bytes a thread. A key narrower than a register still takes a whole one.
template <class Policy, class Key, class Value>
struct Tiles {
  using Word = typename KeyOrder<Key, false>::Word;
  static constexpr int bytes = item_bytes<Word, Value>;

  using Small = Tile<Policy::small_threads, Policy::small_key_bytes_per_thread / sizeof(Word)>;
  using Medium = Tile<Policy::medium_threads, Policy::medium_bytes_per_thread / bytes,
                      Policy::medium_threads <= 512 ? 2 : 1>;
  using Large = Tile<Policy::large_threads, Policy::large_bytes_per_thread / bytes>;

  // Passes cost more with more digits, and need at least one whole tile.
  static constexpr std::uint64_t most_to_merge(int places) {
    return std::max<std::uint64_t>(Policy::most_to_merge * std::min(places, 3) / 3, Medium::size);
  }
};

constexpr std::size_t look_back_bytes(std::uint64_t count, int tile_size) {
  return divide_up(count, tile_size) * digits * sizeof(std::uint64_t);
}

// The plan comes first, and is zeroed together with the look-back's words. The spare arrays have
// room to move up to the next cache line, wherever the scratch begins.
struct SortScratch {
  ScratchPart look_back;
  ScratchPart spare_keys;
  ScratchPart spare_values;
};

template <class Policy, class Key, class Value>
constexpr SortScratch scratch_parts(std::uint64_t count) {
  using Sizes = Tiles<Policy, Key, Value>;
  constexpr int smallest_tile = std::min(Sizes::Medium::size, Sizes::Large::size);
  // One-byte keys need spares only to merge: their single pass goes straight to the output.
  const std::uint64_t spares = sizeof(Key) > 1 ? count : std::min(count, Sizes::most_to_merge(1));

  const ScratchPart plan{0, sizeof(Plan)};
  const ScratchPart look_back = plan.then(look_back_bytes(count, smallest_tile));
  const ScratchPart keys = look_back.then((spares + Sizes::Small::size) * sizeof(Key));
  return {look_back, keys, keys.then(spares * (item_bytes<Key, Value> - sizeof(Key)) + line_bytes)};
}

}  // namespace warpbook::detail::radix_sort
