// The tuning of the calls in warpbook/device/select.cuh and runs.cuh.
#pragma once

#include <cstddef>

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in the
// function that gives the scratch's size.
struct SelectPolicy {
  static constexpr int block_threads = 256;     // 1 to 16 whole warps.
  static constexpr int bytes_per_thread = 144;  // Of values and flags, or of keys and results.
  static constexpr int stages = 2;              // Tiles that a block holds at once: 1 or 2.

  // From this many tiles on, each is fetched into L2 that many tiles before its turn.
  static constexpr int many_tiles = 1024;
  static constexpr int prefetch_lead = 64;

  // Past this many bytes of values, filter_flagged reads only those that it keeps. Fewer are
  // read sooner beside their flags than after them.
  static constexpr std::size_t most_bytes_read_whole = 16 << 20;
};

}  // namespace warpbook
