// The compiled kernels, as the test sees them. Each algorithm's are built in a file of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/radix_rank/configurations.h"

namespace rank_test {

// Block b ranks tile b by the digit that starts at first_bits[b]. Keys travel as 64 bits.
struct Tiles {
  const std::uint64_t* keys;
  const int* first_bits;
  int* ranks;
  int* prefixes;  // One for each digit of each tile.
};

struct Kernel {
  void (*function)(Tiles) = nullptr;  // Null if it is never run, or this CUB cannot compile it.
  std::size_t shared_bytes = 0;
};

// One for each of `configurations`.
template <Algorithm>
std::vector<Kernel> kernels_of();

}  // namespace rank_test
