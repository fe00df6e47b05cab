// One instantiation of warpbook's sorts, with its types erased so that the tests' host code
// compiles once. A key travels in the low bytes of a 64-bit word.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "warpbook/sort_by.h"

namespace sort_test {

using Words = std::vector<std::uint64_t>;

enum class Form : char { copying, in_place, argsort };
enum class Division : char { none, offsets_64, offsets_32, rows };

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
  Form form = Form::copying;
  std::optional<int> lowest_digit_index =
      std::nullopt;  // That gets a pass, in place of the plan's choice.
  Division division = Division::none;
  const void* offsets = nullptr;
  std::uint64_t segments = 0;
};

// The policy as it is, or changed to take a path as early as it can. Two blocks have medium tiles.
// A small GPU gives a block 64 KiB, which only the segmented sort can be told.
enum class Tuning : char { usual, medium_tiles, large_tiles, two_blocks, small_gpu };

struct Sorter {
  std::string name;
  int key_bytes;
  int value_bytes;  // 0 for keys alone.
  std::uint64_t small_tile;
  std::uint64_t medium_tile;
  std::uint64_t large_tile;
  int large_shared_bytes;
  std::array<int, 6> limits;  // The longest segments that each stage takes, from the short ones up.
  std::size_t (*scratch_bytes)(const Call&);
  cudaError_t (*sort)(Tuning, const Call&);
  std::uint64_t (*ordered_bits)(std::uint64_t key);

  [[nodiscard]] int key_bits() const { return 8 * key_bytes; }
  [[nodiscard]] bool has_argsort() const { return value_bytes == 4 || value_bytes == 8; }
  [[nodiscard]] bool has_buckets() const { return key_bytes >= 4 && key_bytes + value_bytes >= 8; }
};

// Each key type alone and with values of 4 and 8 bytes, and a few with other values. They take no
// segments but those of 64-bit offsets. Several files, so that they compile in parallel.
std::vector<Sorter> narrow_sorters();
std::vector<Sorter> sorters_of_32_bits();
std::vector<Sorter> sorters_of_64_bits();
Sorter sorter_with_odd_policy();

inline std::vector<Sorter> all_sorters() {
  std::vector<Sorter> all;
  for (const auto& some : {narrow_sorters(), sorters_of_32_bits(), sorters_of_64_bits()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

}  // namespace sort_test
