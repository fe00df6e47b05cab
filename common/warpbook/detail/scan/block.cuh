// One block's steps in a scan. The block takes a tile, each warp a warp tile of that, and each
// thread a few consecutive items.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/look_back.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/core/warp_tile_store.cuh"
#include "warpbook/detail/scan/carry.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/scan/thread.cuh"
#include "warpbook/detail/scan/tile_prefixes.cuh"

namespace warpbook::detail {

template <class Total>
struct WarpTotal {
  Total value;  // Of the warp tile's last segment.
  bool has_head;
};

// The start of a block's dynamic shared memory. A tile for each stage follows it.
template <int Threads, class Total>
struct alignas(128) ScanShared {
  static constexpr unsigned warps = Threads / warp_threads;
  WarpTotal<Total> warp_totals[warps];
  unsigned drawn[scan_max_stages];
  struct Stage {
    unsigned first_tile;  // As in LookBackTree.
    // How many of a warp tile's values come before the tile's first head.
    unsigned continuing[warps];
    Total earlier[(std::is_floating_point_v<Total> ? 2 : 1) * max_look_back_steps<Total>];
  } stages[scan_max_stages];
};

// The whole block calls each method.
template <int Threads, class Job, class Op>
class ScanBlock {
  using Total = typename Job::Total;

 public:
  static constexpr int threads = Threads;
  static constexpr int min_resident = 0;  // The compiler chooses.

  static constexpr std::size_t shared_bytes(const Job& job, unsigned stages) {
    return sizeof(Shared) + stages * sizeof(Total) * job.tiles.size;
  }

  __device__ ScanBlock(const Job& job, std::uint64_t count, LookBackNode<Total>* nodes, Op op)
      : job_(job), count_(count), nodes_(nodes), op_(op) {}

  __device__ static unsigned& drawn(unsigned stage) { return shared().drawn[stage]; }

  __device__ __forceinline__ void prefetch(const TileRange& tile) const {
    job_.input.prefetch(tile.first, tile.count);
  }

  // Loads the stage's tile, posts its total, and scans it as if nothing came before it.
  __device__ __forceinline__ void start(unsigned stage) {
    const unsigned index = shared().drawn[stage];
    const TileRange tile(index, job_.tiles.size, count_);
    const auto heads = job_.heads.in_tile(tile.first, job_.tiles.size);
    const unsigned first_tile =
        heads.segment_start == 0 ? 0 : heads.segment_start / job_.tiles.size;
    if (threadIdx.x == 0) shared().stages[stage].first_tile = first_tile;
    job_.input.load(values(stage) + warp_tile(), tile.first + warp_tile(), warp_tile_count(tile));

    const ThreadScan<Job, decltype(heads), Op> thread(job_, tile, heads, values(stage), op_);
    const unsigned thread_heads = __ballot_sync(whole_warp, thread.has_head());
    TilePrefixes<warps, Total, Op> prefixes(thread.total(), thread_heads, op_);
    if (own_lane() == warp_threads - 1) {
      shared().warp_totals[own_warp()] = {prefixes.up_to_lane(), thread_heads != 0};
    }
    __syncthreads();

    // Every warp scans the warp tiles' totals as it did its threads', with a lane for each.
    const WarpTotal<Total> of_warp = shared().warp_totals[min(own_lane(), warps - 1)];
    const unsigned warp_heads = __ballot_sync(whole_warp, of_warp.has_head);
    const Total warp_tiles = prefixes.join_warps(of_warp.value, warp_heads);
    if (own_warp() == warps - 1 && job_.tiles.looks_back) {
      Carry<Total, Op>::post(tree(index, first_tile), detail::from_lane(warp_tiles, warps - 1),
                             warp_heads != 0, op_);
    }

    const bool follows_head = (thread_heads & ((1U << own_lane()) - 1)) != 0;
    if (!follows_head && (thread.has_head() || own_lane() == warp_threads - 1)) {
      const bool is_cut_off = (warp_heads & ((1U << own_warp()) - 1)) != 0;
      shared().stages[stage].continuing[own_warp()] =
          is_cut_off ? 0 : thread.first_head() - warp_tile();
    }
    prefixes.scan(thread, follows_head);
  }

  __device__ __forceinline__ LookedBack look_back(unsigned stage) {
    typename Shared::Stage& known = shared().stages[stage];
    return Carry<Total, Op>::template look_back<warps>(
        known.earlier, tree(shared().drawn[stage], known.first_tile), op_);
  }

  // Stores the tile, with what came before it combined into its first segment.
  __device__ __forceinline__ void finish(unsigned stage, LookedBack found) {
    const typename Shared::Stage& known = shared().stages[stage];
    Carry<Total, Op> carry(known.earlier, found, job_.tiles.is_flat,
                           job_.initial.exists && own_warp() == 0, op_);

    const TileRange tile(found.tile, job_.tiles.size, count_);
    Total* const own = values(stage) + warp_tile();
    const unsigned continuing = known.continuing[own_warp()];
    // A warp tile with a head takes the carry here, so that no store has to test its position.
    if (continuing < warp_tile_count(tile)) {
#pragma unroll 1
      for (unsigned i = own_lane(); i < continuing; i += warp_threads) {
        detail::store_one<Total>(own + i, own + i, i == 0, carry);
      }
      __syncwarp();
      carry.stop();
    }
    job_.output.store(tile.first + warp_tile(), own, warp_tile_count(tile), carry);
  }

 private:
  using Shared = ScanShared<Threads, Total>;
  static constexpr unsigned warps = Shared::warps;

  __device__ static Shared& shared() { return dynamic_shared<Shared>(); }

  [[nodiscard]] __device__ Total* values(unsigned stage) const {
    return reinterpret_cast<Total*>(&shared() + 1) + stage * job_.tiles.size;
  }
  [[nodiscard]] __device__ unsigned warp_tile() const {
    return own_warp() * (job_.tiles.size / warps);
  }
  [[nodiscard]] __device__ unsigned warp_tile_count(const TileRange& tile) const {
    return tile.count_from(warp_tile(), job_.tiles.size / warps);
  }
  [[nodiscard]] __device__ LookBackTree<Total> tree(unsigned index, unsigned first_tile) const {
    return {nodes_, job_.tiles.max_count, job_.tiles.is_flat, index, first_tile};
  }

  const Job& job_;
  std::uint64_t count_;
  LookBackNode<Total>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
