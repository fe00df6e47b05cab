// Chooses a scan's tiles and grid, checks its arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/device/detail/launcher.cuh"
#include "warpbook/device/detail/scan/kernel.cuh"
#include "warpbook/device/detail/spans.h"

namespace warpbook::detail {

template <class T>
inline constexpr bool is_scannable =
    std::is_trivially_copyable_v<T> && std::is_default_constructible_v<T> && sizeof(T) <= 128;

// It depends on no property of the GPU, so neither does the order in which floats are added.
template <class Policy, class Result>
struct ScanTiling {
  static_assert(is_scannable<Result> && alignof(Result) <= 16,
                "A scan's results are trivially copyable, default constructible, of at most 128 "
                "bytes, and aligned to at most 16.");
  static_assert(Policy::block_threads % warp_threads == 0 && Policy::block_threads > 0 &&
                    Policy::block_threads <= 1024 && Policy::few_tiles >= 1 &&
                    Policy::stages >= 1 && Policy::stages <= scan_max_stages,
                "A scan policy needs 1 to 32 whole warps, a tile or more, and 1 or 2 stages.");

  static constexpr std::uint64_t least_tile_size = Policy::block_threads * ScanPack<Result>::size;
  // The greatest odd number of packs that fits in a thread's bytes, or else 1.
  static constexpr unsigned max_packs =
      (std::max<unsigned>(Policy::bytes_per_thread / sizeof(ScanPack<Result>), 1) - 1) | 1U;
  // The scratch: a cache line for the ticket counter, then the tree.
  static constexpr std::size_t ticket_bytes = 128;

  static constexpr std::uint64_t tiles(std::uint64_t count, unsigned packs) {
    return count == 0 ? 0 : (count - 1) / (packs * least_tile_size) + 1;
  }

  // Short runs end sooner, and few tiles wait less: one not at all, and 32 for one tree level.
  static constexpr unsigned packs_per_thread(std::uint64_t count) {
    const auto fewest_for = [count](std::uint64_t most_tiles) {
      const std::uint64_t packs = (tiles(count, 1) - 1) / most_tiles + 1;
      return static_cast<unsigned>(std::min<std::uint64_t>(packs | 1U, max_packs));
    };
    if (tiles(count, std::min<unsigned>(Policy::single_tile_packs, max_packs)) == 1) {
      return fewest_for(1);
    }
    if (tiles(count, 1) <= warp_threads) return 1;
    return std::max(fewest_for(Policy::few_tiles), std::min(3U, max_packs));
  }

  static constexpr std::size_t bytes_for(std::uint64_t tile_count) {
    return ticket_bytes + scan_tree_nodes(tile_count) * sizeof(Mailbox<Result>);
  }

  // Enough for every smaller count too, which may have more and smaller tiles.
  static constexpr std::size_t scratch_bytes(std::uint64_t count) {
    const std::uint64_t most_small = std::max<int>(Policy::few_tiles, warp_threads);
    return bytes_for(std::max(tiles(count, max_packs), std::min(tiles(count, 1), most_small)));
  }
};

template <class T, class Result>
bool are_usable_for_scan(const ScanJob<T, Result>& job, const Span& scratch) {
  const Span values{job.values, job.count * sizeof(T), alignof(T)};
  const Span results{job.results, job.count * sizeof(Result), alignof(Result)};
  const bool is_in_place = values.start == results.start && sizeof(T) == sizeof(Result);
  return is_in_place ? values.is_valid() && are_usable({}, {results, scratch})
                     : are_usable({values}, {results, scratch});
}

// Fills in the job's tiling.
template <class Policy, class T, class Result, class Op>
cudaError_t launch_scan(ScanJob<T, Result> job, Op op, void* scratch, std::size_t scratch_bytes,
                        cudaStream_t stream) {
  static_assert(
      is_scannable<T>,
      "A scan's values are trivially copyable, default constructible, and of at most 128 bytes.");
  using Tiling = ScanTiling<Policy, Result>;
  if (job.count == 0) return cudaSuccess;
  job.packs_per_thread = Tiling::packs_per_thread(job.count);
  const std::uint64_t tiles = Tiling::tiles(job.count, job.packs_per_thread);
  const std::size_t needed = Tiling::scratch_bytes(job.count);
  if (tiles > std::numeric_limits<int>::max() || scratch_bytes < needed ||
      !are_usable_for_scan(job, {scratch, needed, 8})) {
    return cudaErrorInvalidValue;
  }
  job.tiles = static_cast<unsigned>(tiles);
  job.tile_size = job.packs_per_thread * Tiling::least_tile_size;
  job.prefetches_own = tiles > 1 && tiles <= Policy::few_tiles;
  job.prefetch_lead = tiles >= Policy::many_tiles ? Policy::prefetch_lead : 0;

  constexpr int threads = Policy::block_threads;
  const auto kernel = scan_tiles<threads, T, Result, Op>;
  const auto shared_bytes = [&](unsigned stages) {
    return sizeof(ScanShared<threads, Result>) + stages * sizeof(Result) * job.tile_size;
  };
  Launcher launcher(stream);
  const auto resident_blocks = [&](unsigned stages) -> std::uint64_t {
    const int most_bytes = launcher.attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (shared_bytes(stages) > static_cast<std::size_t>(most_bytes)) return 0;
    const std::uint64_t multiprocessors = launcher.attribute(cudaDevAttrMultiProcessorCount);
    return multiprocessors * launcher.occupancy(kernel, threads, shared_bytes(stages));
  };

  // A block for each tile, if all can run at once, or if this GPU has no room for a second stage.
  std::uint64_t blocks = tiles;
  if (Policy::stages > 1 && tiles > Policy::few_tiles && tiles > resident_blocks(1)) {
    if (const std::uint64_t resident = resident_blocks(Policy::stages); resident > 0) {
      job.stages = Policy::stages;
      blocks = resident;
    }
  }

  if (tiles > 1) launcher.zero(scratch, Tiling::bytes_for(tiles));
  void* const nodes = static_cast<char*>(scratch) + Tiling::ticket_bytes;
  launcher.launch(kernel, {blocks, threads, shared_bytes(job.stages)}, job, op,
                  static_cast<unsigned*>(scratch), static_cast<Mailbox<Result>*>(nodes));
  return launcher.status();
}

}  // namespace warpbook::detail
