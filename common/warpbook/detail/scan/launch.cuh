// Chooses a scan's tiles and grid, checks its arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scan/kernel.cuh"
#include "warpbook/detail/scan/tiling.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/spans.h"

namespace warpbook::detail {
inline namespace WARPBOOK_DETAIL_BUILD {

// `read` and `written` are the memory behind the job's count, input, heads and output.
template <class Policy, class Job, class Op>
cudaError_t launch_scan(Job job, Op op, Spans read, Spans written, Scratch scratch) {
  using Total = typename Job::Total;
  using Tiling = ScanTiling<Policy, Total>;
  const std::uint64_t bound = job.count.bound;
  if (bound == 0) return cudaSuccess;
  job.tiles.packs_per_thread = Tiling::packs_per_thread(bound);
  const std::uint64_t tiles = Tiling::tiles(bound, job.tiles.packs_per_thread);
  if (tiles > most_grid_blocks) return cudaErrorInvalidValue;
  const cudaError_t status =
      scratch.prepare({Tiling::scratch_bytes(bound), ScratchState::dirty}, read, written);
  if (status != cudaSuccess) return status;

  job.tiles.most = static_cast<unsigned>(tiles);
  job.tiles.size = job.tiles.packs_per_thread * Tiling::least_tile_size;
  job.tiles.is_flat = tiles <= scan_most_flat_tiles<Total>;
  // Memory is idle while the scratch is zeroed and the first tickets are drawn. Fetching more than
  // fits in that time would delay the tickets.
  constexpr std::size_t idle_bytes = std::size_t{3} << 20U;
  job.tiles.prefetched_first = tiles > 1 ? idle_bytes / job.input.value_bytes / job.tiles.size : 0;
  job.tiles.prefetch_lead = tiles >= Policy::many_tiles ? Policy::prefetch_lead : 0;

  constexpr int threads = Policy::block_threads;
  const auto kernel = scan_tiles<threads, Job, Op>;
  const auto shared_bytes = [&](unsigned stages) {
    return sizeof(ScanShared<threads, Total>) + stages * sizeof(Total) * job.tiles.size;
  };
  Launcher launcher(scratch.stream());
  const auto resident_blocks = [&](unsigned stages) {
    return launcher.resident_blocks(kernel, threads, shared_bytes(stages));
  };

  // A block for each tile, if all can run at once, or if this GPU has no room for a second stage.
  std::uint64_t blocks = tiles;
  if (Policy::stages > 1 && tiles > Policy::few_tiles && tiles > resident_blocks(1)) {
    if (const std::uint64_t resident = resident_blocks(Policy::stages); resident > 0) {
      job.tiles.stages = Policy::stages;
      blocks = resident;
    }
  }

  const ScratchPart tree = scan_nodes<Total>(tiles);
  const Grid grid{blocks, threads, shared_bytes(job.tiles.stages)};
  auto* const tickets = scan_tickets.in<Tickets>(scratch.memory());
  // The nodes must be aligned to 16 bytes, and scratch only to 8. So they may start 8 bytes early,
  // in the tickets' cache line.
  auto* const nodes = reinterpret_cast<ScanNode<Total>*>(tree.in<char>(scratch.memory()) -
                                                         bytes_past_boundary(scratch.memory()));
  if (tiles == 1) {
    launcher.launch(kernel, grid, job, op, tickets, nodes);
  } else {
    launcher.zero_and_launch(scratch.memory(), tree.end(), kernel, grid, job, op, tickets, nodes);
  }
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
