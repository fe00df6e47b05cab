// Chooses the grid for tiles that look back, lays out their scratch, and enqueues them.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/scan/kernel.cuh"

namespace warpbook::detail {

// The scratch: tickets, then the tree.
inline constexpr ScratchRegion scan_tickets{0, sizeof(Tickets)};

template <class Result>
constexpr ScratchRegion scan_nodes(std::uint64_t nodes) {
  return scan_tickets.then(nodes * sizeof(LookBackNode<Result>));
}

struct TileCosts {
  std::uint64_t nodes;      // None if no tile looks back.
  std::size_t bytes;        // How much each tile reads.
  std::uint64_t few_tiles;  // Up to this many surely run at once.
};

// For tiles of one array, which look back through a LookBackTree.
template <class Job>
TileCosts costs_of(const Job& job, std::size_t value_bytes, std::uint64_t few_tiles) {
  const auto tiles = cuda::ceil_div<std::uint64_t>(job.count.bound, job.tiles.size);
  return {tiles > 1 ? look_back_nodes(tiles) : 0, value_bytes * job.tiles.size, few_tiles};
}

inline namespace WARPBOOK_DETAIL_BUILD {

// The job's tiles have their size, and the scratch is prepared.
template <class Policy, class Block, class Job, class Op>
cudaError_t launch_tiles(Job job, Op op, const TileCosts& costs, const Scratch& scratch) {
  using Total = typename Job::Total;
  const std::uint64_t tiles =
      std::max<std::uint64_t>(cuda::ceil_div<std::uint64_t>(job.count.bound, job.tiles.size), 1);
  job.tiles.max_count = static_cast<unsigned>(tiles);
  job.tiles.looks_back = costs.nodes > 0;
  job.tiles.is_flat = tiles <= max_flat_tiles<Total>;
  if (job.tiles.looks_back) {
    // Memory is idle while the scratch is zeroed and the first tickets are drawn. Fetching more
    // than fits in that time would delay the tickets.
    constexpr std::size_t idle_bytes = std::size_t{3} << 20U;
    job.tiles.prefetched_first = idle_bytes / costs.bytes;
    job.tiles.prefetch_lead = tiles >= Policy::many_tiles ? Policy::prefetch_lead : 0;
  }

  constexpr int threads = Block::threads;
  const auto kernel = scan_tiles<Block, Job, Op>;
  Launcher launcher(scratch.stream());
  const auto resident_blocks = [&](unsigned stages) {
    return launcher.resident_blocks(kernel, threads, Block::shared_bytes(job, stages));
  };

  // A block for each tile, if all can run at once, or if this GPU has too little shared memory for
  // a second stage.
  std::uint64_t blocks = tiles;
  if (Policy::stages > 1 && job.tiles.looks_back && tiles > costs.few_tiles &&
      tiles > resident_blocks(1)) {
    if (const std::uint64_t resident = resident_blocks(Policy::stages); resident > 0) {
      job.tiles.stages = Policy::stages;
      blocks = resident;
    }
  }

  const ScratchRegion tree = scan_nodes<Total>(costs.nodes);
  const Grid grid{blocks, threads, Block::shared_bytes(job, job.tiles.stages)};
  auto* const tickets = scan_tickets.in<Tickets>(scratch.memory());
  // The nodes must be aligned to 16 bytes, and scratch only to 8. So they may start 8 bytes early,
  // in the tickets' cache line.
  auto* const nodes = reinterpret_cast<LookBackNode<Total>*>(tree.in<char>(scratch.memory()) -
                                                             bytes_past_boundary(scratch.memory()));
  if (job.tiles.looks_back) {
    launcher.zero_and_launch(scratch.memory(), tree.end(), kernel, grid, job, op, tickets, nodes);
  } else {
    launcher.launch(kernel, grid, job, op, tickets, nodes);
  }
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
