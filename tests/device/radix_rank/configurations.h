// The configurations in which each block radix rank algorithm is tested, and why some are not run.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string_view>

namespace rank_test {

enum class Algorithm : char {
  basic,
  memoize,
  match,
  early_counts_any,
  early_counts_atomic_or,
  warpbook
};

struct Shape {
  int x;
  int y;
  int z;
  int keys_per_thread;
  int digit_bits;

  [[nodiscard]] constexpr int threads() const { return x * y * z; }
  [[nodiscard]] constexpr int tile_size() const { return threads() * keys_per_thread; }
};

struct Configuration {
  Shape shape;
  int key_bits;
  bool warp_scans;  // Else the raking scan.
  bool descending;
  bool with_prefixes;  // Through the overload that also gives exclusive_digit_prefix.
};

// Chosen for what the product leaves out: large, uneven and multi-dimensional blocks, long runs of
// keys, and more or fewer digits than threads.
inline constexpr Shape cover[] = {
    {64, 1, 1, 23, 5}, {96, 1, 1, 9, 8},   {160, 1, 1, 2, 7},  {256, 1, 1, 8, 4},
    {256, 1, 1, 2, 6}, {256, 1, 1, 16, 8}, {288, 1, 1, 5, 4},  {384, 1, 1, 7, 6},
    {512, 1, 1, 8, 6}, {512, 1, 1, 3, 8},  {1024, 1, 1, 1, 4}, {1024, 1, 1, 4, 6},
    {16, 8, 1, 4, 5},  {7, 5, 1, 2, 6},    {8, 4, 4, 3, 4},    {3, 5, 7, 1, 3}};

inline constexpr std::size_t product_shapes = 16;
inline constexpr std::size_t variants_of_a_shape = 8;

inline constexpr auto configurations = [] {
  std::array<Configuration, (product_shapes + std::size(cover)) * variants_of_a_shape> all{};
  std::size_t next = 0;
  const auto add_variants = [&](Shape shape, int narrow_key_bits, bool with_prefixes) {
    for (const int key_bits : {narrow_key_bits, 2 * narrow_key_bits}) {
      for (const bool warp_scans : {false, true}) {
        for (const bool descending : {false, true}) {
          all[next++] = {shape, key_bits, warp_scans, descending, with_prefixes};
        }
      }
    }
  };
  for (const int threads : {16, 32, 128, 130}) {
    for (const int keys_per_thread : {1, 4}) {
      for (const int digit_bits : {1, 5}) {
        add_variants({threads, 1, 1, keys_per_thread, digit_bits}, 8, false);
      }
    }
  }
  for (const Shape& shape : cover) add_variants(shape, 32, true);
  return all;
}();

constexpr bool takes_blocked_keys(Algorithm algorithm) {
  return algorithm == Algorithm::basic || algorithm == Algorithm::memoize;
}

constexpr bool counts_early(Algorithm algorithm) {
  return algorithm == Algorithm::early_counts_any || algorithm == Algorithm::early_counts_atomic_or;
}

// Empty if it may run. A configuration with a reason is not even compiled: some hang the GPU, and
// some crash nvcc.
constexpr std::string_view reason_never_to_run(Algorithm algorithm,
                                               const Configuration& configuration) {
  const Shape& shape = configuration.shape;
  if (takes_blocked_keys(algorithm) || algorithm == Algorithm::warpbook) return "";
  if (shape.threads() != shape.x) {
    return counts_early(algorithm) ? "early counts support only 1-D blocks"
                                   : "match in a 2-D or 3-D block (known defects 4 and 5)";
  }
  if (!counts_early(algorithm)) return "";
  if (shape.threads() % 32 != 0) return "early counts with a partial warp (known defect 2)";
  if (configuration.descending) return "early counts, descending (known defect 1)";
  return "";
}

}  // namespace rank_test
