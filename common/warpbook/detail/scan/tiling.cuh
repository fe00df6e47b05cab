// The size of a scan's tiles, and of its scratch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/scan/block.cuh"
#include "warpbook/detail/scan/grid.cuh"

namespace warpbook::detail {

template <class T>
constexpr void require_scannable() {
  static_assert(
      is_tile_item<T>,
      "A scan's values are trivially copyable, default constructible, and of at most 128 bytes.");
}

// It depends on no property of the GPU, so neither does the order in which floats are added.
// HeadBytes is the shared memory that the job's heads declare.
template <class Policy, class Result, std::size_t HeadBytes = 0>
struct ScanTiling {
  static_assert(is_tile_item<Result> && alignof(Result) <= 16,
                "A scan's results are trivially copyable, default constructible, of at most 128 "
                "bytes, and aligned to at most 16.");
  static_assert(Policy::block_threads % warp_threads == 0 && Policy::block_threads > 0 &&
                    Policy::block_threads <= 1024 && Policy::few_tiles >= 1 &&
                    Policy::stages >= 1 && Policy::stages <= scan_max_stages,
                "A scan policy needs 1 to 32 whole warps, a tile or more, and 1 or 2 stages.");

  static constexpr int threads = Policy::block_threads;
  static constexpr std::uint64_t min_tile_size = threads * pack_size<Result>;

  static constexpr unsigned max_packs = odd_packs_in<Result>(Policy::bytes_per_thread);

  // A block that takes only one tile may fill the memory of all its stages with it. It must fit in
  // the 64 KiB of sm_75, and more than 64 floats a thread could exceed the stated rounding error.
  static constexpr std::size_t max_tile_bytes =
      (std::size_t{64} << 10U) - sizeof(ScanShared<Policy::block_threads, Result>) - HeadBytes;
  static constexpr unsigned one_wave_packs =
      std::max(max_packs, odd_packs_in<Result>(std::min<std::size_t>(
                              {Policy::stages * Policy::bytes_per_thread,
                               max_tile_bytes / Policy::block_threads, 64 * sizeof(Result)})));

  // few_tiles stands for a GPU's multiprocessors. Each can hold so many blocks, and so many bytes
  // of their tiles.
  static constexpr unsigned max_resident = 4;
  static constexpr std::size_t max_resident_bytes = std::size_t{220} << 10U;

  static constexpr std::uint64_t tiles(std::uint64_t count, unsigned packs) {
    return cuda::ceil_div<std::uint64_t>(count, packs * min_tile_size);
  }

  // Threads with few items end sooner, and a single tile waits for no other. A larger input is
  // fastest if all its tiles run at once, with as many on each multiprocessor.
  static constexpr unsigned packs_per_thread(std::uint64_t count) {
    const auto fewest_for = [count](std::uint64_t max_tiles) {
      return cuda::ceil_div<std::uint64_t>(tiles(count, 1), max_tiles) | 1U;
    };
    if (tiles(count, std::min<unsigned>(Policy::single_tile_packs, max_packs)) == 1) {
      return std::min<std::uint64_t>(fewest_for(1), max_packs);
    }
    if (tiles(count, 1) <= Policy::few_tiles) return 1;
    for (std::uint64_t resident = 2; resident <= max_resident; ++resident) {
      const std::uint64_t packs = std::max<std::uint64_t>(fewest_for(resident * Policy::few_tiles),
                                                          std::min(3U, max_packs));
      if (packs <= one_wave_packs &&
          resident * packs * min_tile_size * sizeof(Result) <= max_resident_bytes) {
        return packs;
      }
    }
    return max_packs;
  }

  // Enough for every smaller count too, which may have more and smaller tiles.
  static constexpr std::size_t scratch_bytes(std::uint64_t count) {
    const std::uint64_t max_small = std::uint64_t{max_resident} * Policy::few_tiles;
    const std::uint64_t max_tiles =
        std::max(tiles(count, max_packs), std::min(tiles(count, 1), max_small));
    return scan_nodes<Result>(look_back_nodes(max_tiles)).end();
  }
};

}  // namespace warpbook::detail
