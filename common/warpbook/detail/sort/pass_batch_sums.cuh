// The look-back's job, for an array of few tiles. Those all start at once, so a look-back would
// find no running total near by, and make trip after trip to L2. Here each tile also adds its
// counts to those of its batch of eight tiles. One trip then reads the earlier batches, and the
// earlier tiles of its own.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/relaxed.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"

namespace warpbook::detail::sort {

// It has the look-back's zeroed memory, as 32-bit words: a record of 256 for each tile, which all
// passes use, and then one for each pass and whole batch. A count is in the low 24 bits of a word.
class BatchSums {
 public:
  static constexpr unsigned max_tiles = 512;

  __device__ BatchSums(std::uint64_t* words, unsigned tiles, int pass)
      : of_tiles_(reinterpret_cast<std::uint32_t*>(words)),
        batches_(tiles / batch_size),
        first_batch_record_(tiles + pass * batches_),
        tile_mark_((batch_size + pass) * one_tile) {}

  __device__ void post_count(unsigned tile, int digit, int count) const {
    store_relaxed(word(tile, digit), tile_mark_ + count);
    const unsigned batch = tile / batch_size;
    if (batch < batches_) atomicAdd(word(first_batch_record_ + batch, digit), one_tile + count);
  }

  // Whole warps call it.
  [[nodiscard]] __device__ __forceinline__ unsigned count_before(unsigned tile, int digit) const {
    constexpr int window = 8;
    const int batches = tile / batch_size;
    const int neighbours = tile % batch_size;
    const std::uint32_t* const of_neighbours = word(tile - neighbours, digit);
    unsigned total = 0;
    for (int first = 0; first == 0 || first < batches;) {
      const std::uint32_t* const of_batches = word(first_batch_record_ + first, digit);
      std::uint32_t seen_batches[window];
      std::uint32_t seen_tiles[batch_size - 1];
      read(of_batches, batches - first, seen_batches);
      read(of_neighbours, first == 0 ? neighbours : 0, seen_tiles);
      __syncwarp();  // Keeps the compiler from waiting for one load before it starts the next.
      std::uint32_t sum = 0;
      const bool has_batches = add_up(seen_batches, sum) >= whole_batch;
      const bool has_tiles = add_up(seen_tiles, sum) >= tile_mark_;
      if (!__all_sync(whole_warp, has_batches && has_tiles)) continue;
      total += sum % one_tile;
      first += window;
    }
    return total;
  }

 private:
  static constexpr unsigned batch_size = 8;
  static constexpr std::uint32_t one_tile = 1U << 24U;
  static constexpr std::uint32_t whole_batch = batch_size * one_tile;
  static_assert(max_passes <= batch_size, "The batches' records must fit beside the tiles'.");

  [[nodiscard]] __device__ std::uint32_t* word(unsigned record, int digit) const {
    return of_tiles_ + std::size_t{record} * radix + digit;
  }

  template <int Size>
  __device__ __forceinline__ static void read(const std::uint32_t* column, int records,
                                              std::uint32_t (&seen)[Size]) {
    constexpr std::uint32_t no_count = ~(one_tile - 1);
#pragma unroll
    for (int record = 0; record < Size; ++record) {
      seen[record] =
          record < records ? load_relaxed(column + std::ptrdiff_t{record} * radix) : no_count;
    }
  }

  // Returns the least word, whose mark tells whether all have arrived.
  template <int Size>
  __device__ __forceinline__ static std::uint32_t add_up(const std::uint32_t (&seen)[Size],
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
  unsigned batches_;
  unsigned first_batch_record_;
  std::uint32_t tile_mark_;
};

}  // namespace warpbook::detail::sort
