// The tuning of a sort's passes over memory, which RadixSortPolicy and SegmentedSortPolicy inherit.
#pragma once

#include <cstdint>

namespace warpbook {

struct SortPassPolicy {
  // A medium tile fits on every GPU.
  static constexpr int medium_threads = 512;
  static constexpr int medium_bytes_per_thread = 80;

  // A large tile writes more items with each digit. It needs 195 KiB of shared memory, and enough
  // items.
  static constexpr int large_threads = 512;
  static constexpr int large_bytes_per_thread = 336;
  static constexpr std::uint64_t fewest_large_tiles = 64;

  // A pass runs as many blocks as fit on the GPU. Lower this to leave room for other work.
  static constexpr std::uint64_t most_pass_blocks = 1 << 16;
};

}  // namespace warpbook
