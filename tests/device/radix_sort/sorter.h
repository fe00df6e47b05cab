// One instantiation of warpbook's radix sort, with its types erased so that the tests' host code
// compiles once. A key travels in the low bytes of a 64-bit word.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "warpbook/sort_by.h"

namespace sort_test {

using Words = std::vector<std::uint64_t>;

struct Call {
  const void* keys;
  const void* values;
  std::uint64_t count;
  void* sorted_keys;
  void* sorted_values;
  warpbook::SortBy by;
  void* scratch;
  std::size_t scratch_bytes;
  cudaStream_t stream;
};

// The policy as it is, or changed to take a path as early as it can. Two blocks have medium tiles.
enum class Tuning : char { usual, medium_tiles, large_tiles, two_blocks };

struct Sorter {
  std::string name;
  int key_bytes;
  int value_bytes;  // 0 for keys alone.
  std::uint64_t small_tile;
  std::uint64_t medium_tile;
  std::uint64_t large_tile;
  int large_shared_bytes;
  std::size_t (*scratch_bytes)(std::uint64_t count);
  cudaError_t (*sort)(Tuning, const Call&);
  std::uint64_t (*place_in_type)(std::uint64_t key);

  [[nodiscard]] int key_bits() const { return 8 * key_bytes; }
};

// Each key type alone and with both sizes of value. Several files, so that they compile in
// parallel.
std::vector<Sorter> narrow_sorters();
std::vector<Sorter> sorters_of_32_bits();
std::vector<Sorter> sorters_of_64_bits();
Sorter sorter_with_odd_policy();

}  // namespace sort_test
