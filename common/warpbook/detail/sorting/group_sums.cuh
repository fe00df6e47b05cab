// The look-back's job, for an array of few tiles. Those all start at once, so a look-back would
// find no running total near by, and make trip after trip to L2. Here each tile also adds its
// counts to those of its group. One trip then reads the earlier groups, and the earlier tiles of
// its own.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/sorting/relaxed.cuh"
#include "warpbook/detail/sorting/steps.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::sorting {

// It has the look-back's zeroed memory, as 32-bit words: a row for each tile, which all steps use,
// and then a row for each step and whole group. A count is in the low 24 bits of a word.
class GroupSums {
 public:
  static constexpr unsigned most_tiles = 512;

  __device__ GroupSums(std::uint64_t* words, unsigned tiles, int step)
      : of_tiles_(reinterpret_cast<std::uint32_t*>(words)),
        groups_(tiles / group_size),
        first_group_row_(tiles + step * groups_),
        tile_mark_((group_size + step) * one_tile) {}

  __device__ void post_count(unsigned tile, int digit, int count) const {
    store_relaxed(word(tile, digit), tile_mark_ + count);
    const unsigned group = tile / group_size;
    if (group < groups_) atomicAdd(word(first_group_row_ + group, digit), one_tile + count);
  }

  // Whole warps call it.
  [[nodiscard]] __device__ __forceinline__ unsigned count_before(unsigned tile, int digit) const {
    constexpr int batch = 8;
    const int groups = tile / group_size;
    const int neighbours = tile % group_size;
    const std::uint32_t* const of_neighbours = word(tile - neighbours, digit);
    unsigned total = 0;
    for (int first = 0; first == 0 || first < groups;) {
      const std::uint32_t* const of_groups = word(first_group_row_ + first, digit);
      std::uint32_t seen_groups[batch];
      std::uint32_t seen_tiles[group_size - 1];
      read(of_groups, groups - first, seen_groups);
      read(of_neighbours, first == 0 ? neighbours : 0, seen_tiles);
      __syncwarp();  // Keeps the compiler from waiting for one load before it starts the next.
      std::uint32_t sum = 0;
      const bool has_groups = add_up(seen_groups, sum) >= whole_group;
      const bool has_tiles = add_up(seen_tiles, sum) >= tile_mark_;
      if (!__all_sync(whole_warp, has_groups && has_tiles)) continue;
      total += sum % one_tile;
      first += batch;
    }
    return total;
  }

 private:
  static constexpr unsigned group_size = 8;
  static constexpr std::uint32_t one_tile = 1U << 24U;
  static constexpr std::uint32_t whole_group = group_size * one_tile;
  static_assert(most_steps <= group_size, "The groups' rows must fit beside the tiles'.");

  [[nodiscard]] __device__ std::uint32_t* word(unsigned row, int digit) const {
    return of_tiles_ + std::size_t{row} * digits + digit;
  }

  template <int Most>
  __device__ __forceinline__ static void read(const std::uint32_t* column, int rows,
                                              std::uint32_t (&seen)[Most]) {
    constexpr std::uint32_t no_count = ~(one_tile - 1);
#pragma unroll
    for (int row = 0; row < Most; ++row) {
      seen[row] = row < rows ? load_relaxed(column + std::ptrdiff_t{row} * digits) : no_count;
    }
  }

  // Returns the least word, whose mark tells whether all have arrived.
  template <int Most>
  __device__ __forceinline__ static std::uint32_t add_up(const std::uint32_t (&seen)[Most],
                                                         std::uint32_t& sum) {
    std::uint32_t least = ~0U;
#pragma unroll
    for (const std::uint32_t word : seen) {
      sum += word;
      least = min(least, word);
    }
    return least;
  }

  std::uint32_t* of_tiles_;
  unsigned groups_;
  unsigned first_group_row_;
  std::uint32_t tile_mark_;
};

}  // namespace warpbook::detail::sorting
