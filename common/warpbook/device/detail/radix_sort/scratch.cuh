// The sizes of a sort's tiles, and where each part of its scratch lies.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/device/detail/radix_sort/items.cuh"
#include "warpbook/device/detail/radix_sort/keys.cuh"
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

inline constexpr std::size_t line_bytes = 128;

// Offsets from the start. The plan comes first, and is zeroed together with the look-back's words.
// The spare arrays have room to move up to the next cache line, wherever the scratch begins.
struct ScratchLayout {
  std::size_t look_back;
  std::size_t spare_keys;
  std::size_t spare_values;
  std::size_t end;
};

constexpr std::size_t look_back_bytes(std::uint64_t count, int tile_size) {
  return (count + tile_size - 1) / tile_size * digits * sizeof(std::uint64_t);
}

template <class Policy, class Key, class Value>
constexpr ScratchLayout scratch_layout(std::uint64_t count) {
  using Sizes = Tiles<Policy, Key, Value>;
  constexpr int smallest_tile = std::min(Sizes::Medium::size, Sizes::Large::size);
  const auto whole_lines = [](std::size_t bytes) {
    return (bytes + line_bytes - 1) / line_bytes * line_bytes;
  };
  // One-byte keys need it only to merge: their single pass goes straight to the output.
  const std::uint64_t spare = sizeof(Key) > 1 ? count : std::min(count, Sizes::most_to_merge(1));

  ScratchLayout layout{};
  layout.look_back = whole_lines(sizeof(Plan));
  layout.spare_keys = layout.look_back + look_back_bytes(count, smallest_tile);
  layout.spare_values = layout.spare_keys + whole_lines((spare + Sizes::Small::size) * sizeof(Key));
  layout.end = layout.spare_values + spare * (item_bytes<Key, Value> - sizeof(Key)) + line_bytes;
  return layout;
}

}  // namespace warpbook::detail::radix_sort
