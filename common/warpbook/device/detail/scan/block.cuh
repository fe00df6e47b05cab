// One block's steps in a scan. It takes a tile, a warp a strip of that, and a thread a run.
#pragma once

#include "warpbook/block/detail/warp.cuh"
#include "warpbook/device/detail/launcher.cuh"
#include "warpbook/device/detail/mailbox.cuh"
#include "warpbook/device/detail/scan/job.cuh"
#include "warpbook/device/detail/scan/lanes.cuh"
#include "warpbook/device/detail/scan/run.cuh"
#include "warpbook/device/detail/scan/strip.cuh"
#include "warpbook/device/detail/scan/tree.cuh"

namespace warpbook::detail {

inline constexpr unsigned scan_max_stages = 2;

// The start of a block's dynamic shared memory. A tile for each stage follows it.
template <int Threads, class Result>
struct alignas(128) ScanShared {
  static constexpr unsigned warps = Threads / warp_threads;
  Result strip_totals[warps];
  bool strip_has_head[warps];
  struct Stage {
    unsigned tile;
    Result sibling_totals[scan_tree_levels];
  } stages[scan_max_stages];
};

// The whole block calls each method.
template <int Threads, class T, class Result, class Op>
class ScanBlock {
 public:
  __device__ ScanBlock(const ScanJob<T, Result>& job, Mailbox<Result>* nodes, Op op)
      : job_(job), nodes_(nodes), op_(op) {}

  // Gives every thread the tile that thread 0 has drawn for this stage.
  __device__ unsigned share_ticket(unsigned stage, unsigned ticket) {
    if (threadIdx.x == 0) shared().stages[stage].tile = ticket;
    __syncthreads();
    return shared().stages[stage].tile;
  }

  // Loads the stage's tile, posts its total, and scans it as if nothing came before it.
  __device__ __forceinline__ void start(unsigned stage) {
    const unsigned index = shared().stages[stage].tile;
    const ScanTile tile = job_.tile(index);
    load_strip(values(stage) + strip(), job_.values + tile.first + strip(), strip_count(tile));

    const ScanRun<T, Result, Op> run(job_, tile, values(stage), op_);
    const unsigned heads = __ballot_sync(whole_warp, run.has_head());
    const Result through = scan_lanes(run.total(), reach_within(heads), op_);
    if (lane() == warp_threads - 1) {
      shared().strip_totals[warp()] = through;
      shared().strip_has_head[warp()] = heads != 0;
    }
    __syncthreads();

    // The strips are scanned as the runs were, a lane for each, by every warp.
    const unsigned own_strip = min(lane(), warps - 1);
    const unsigned strip_heads = __ballot_sync(whole_warp, shared().strip_has_head[own_strip]);
    const unsigned reach = lane() < warps ? reach_within(strip_heads) : 0;
    const Result strips = scan_lanes<warps>(shared().strip_totals[own_strip], reach, op_);
    if (warp() == warps - 1 && job_.tiles > 1) {
      tree(index, tile).post(from_lane(strips, warps - 1), strip_heads != 0, op_);
    }

    const Result before_strip = from_lane(strips, warp() - 1);
    const Result before_lane = from_lane(through, lane() - 1);
    const bool has_before = threadIdx.x > 0 && !run.starts_with_head();
    Result before = lane() == 0 ? before_strip : before_lane;
    if (has_before && warp() > 0 && lane() > 0 && (heads & first_lanes(lane())) == 0) {
      before = op_(before_strip, before_lane);
    }
    run.scan(before, has_before);
  }

  // Waits for what came before the stage's tile, a warp for each level of the tree. Returns the
  // tile, since its stage may take a new one before a slow thread has read it in finish().
  __device__ __forceinline__ unsigned look_back(unsigned stage) {
    const unsigned index = shared().stages[stage].tile;
    const ScanTree<Result> nodes = tree(index, job_.tile(index));
#pragma unroll 1
    for (unsigned level = warp(); nodes.reaches(level); level += warps) {
      if (nodes.siblings(level) == 0) continue;
      const Result total = nodes.read_siblings(level, op_);
      if (lane() == 0) shared().stages[stage].sibling_totals[level] = total;
    }
    __syncthreads();
    return index;
  }

  // Stores the tile, with what came before it combined into its first segment.
  __device__ __forceinline__ void finish(unsigned stage, unsigned index) {
    const ScanTile tile = job_.tile(index);
    const ScanTree<Result> nodes = tree(index, tile);
    Result before{};
    bool has_before = false;
#pragma unroll 1
    for (unsigned level = 0; nodes.reaches(level); ++level) {
      if (nodes.siblings(level) == 0) continue;
      const Result total = shared().stages[stage].sibling_totals[level];
      before = has_before ? op_(total, before) : total;
      has_before = true;
    }
    const unsigned continuing = tile.first_head - min(strip(), tile.first_head);
    const bool opens_tile = job_.is_exclusive && warp() == 0;
    store_strip(job_.results + tile.first + strip(), values(stage) + strip(), strip_count(tile),
                [&](unsigned i, const Result& value) -> Result {
                  if (i >= continuing) return value;
                  return opens_tile && i == 0 ? before : op_(before, value);
                });
  }

 private:
  using Shared = ScanShared<Threads, Result>;
  static constexpr unsigned warps = Shared::warps;

  __device__ static Shared& shared() { return dynamic_shared<Shared>(); }
  __device__ static unsigned warp() { return threadIdx.x / warp_threads; }
  __device__ static unsigned lane() { return threadIdx.x % warp_threads; }

  [[nodiscard]] __device__ Result* values(unsigned stage) const {
    return reinterpret_cast<Result*>(&shared() + 1) + stage * job_.tile_size;
  }
  [[nodiscard]] __device__ unsigned strip() const { return warp() * (job_.tile_size / warps); }
  [[nodiscard]] __device__ unsigned strip_count(const ScanTile& tile) const {
    return tile.count_from(strip(), job_.tile_size / warps);
  }
  [[nodiscard]] __device__ ScanTree<Result> tree(unsigned index, const ScanTile& tile) const {
    return {nodes_, job_.tiles, index, tile.first_tile};
  }

  const ScanJob<T, Result>& job_;
  Mailbox<Result>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
