// One block's steps in a scan. The block takes a tile, each warp a warp tile of that, and each
// thread a few consecutive items.
#pragma once

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/look_back.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/core/warp_tile_store.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/scan/thread.cuh"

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
    Total earlier_totals[max_look_back_steps<Total>];  // The earliest first.
  } stages[scan_max_stages];
};

// Combines what came before a tile into a warp tile's values, as they are stored.
template <class Total, class Op>
struct CarryIn {
  Total before;
  Op op;
  bool applies;
  bool replaces_first;  // The first result of an exclusive scan's tile is `before` alone.

  template <unsigned Size>
  __device__ __forceinline__ void operator()(Pack<Total, Size>& pack, bool is_first) {
    if (!applies) return;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (i == 0 && is_first && replaces_first) {
        pack.values[i] = before;
      } else {
        pack.values[i] = op(before, pack.values[i]);
      }
    }
  }
};

// The whole block calls each method.
template <int Threads, class Job, class Op>
class ScanBlock {
  using Total = typename Job::Total;

 public:
  static constexpr int threads = Threads;

  static constexpr std::size_t shared_bytes(const ScanTiles& tiles, unsigned stages) {
    return sizeof(Shared) + stages * sizeof(Total) * tiles.size;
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
    const Total through = detail::scan_lanes(thread.total(), reach_within(thread_heads), op_);
    if (own_lane() == warp_threads - 1) {
      shared().warp_totals[own_warp()] = {through, thread_heads != 0};
    }
    __syncthreads();

    // Every warp scans the warp tiles' totals as it did its threads', with a lane for each.
    const WarpTotal<Total> of_warp = shared().warp_totals[min(own_lane(), warps - 1)];
    const unsigned warp_heads = __ballot_sync(whole_warp, of_warp.has_head);
    const unsigned reach = own_lane() < warps ? reach_within(warp_heads) : 0;
    const Total warp_tiles = detail::scan_lanes<warps>(of_warp.value, reach, op_);
    if (own_warp() == warps - 1 && job_.tiles.max_count > 1) {
      tree(index, first_tile).post(detail::from_lane(warp_tiles, warps - 1), warp_heads != 0, op_);
    }

    const bool follows_head = (thread_heads & ((1U << own_lane()) - 1)) != 0;
    if (!follows_head && (thread.has_head() || own_lane() == warp_threads - 1)) {
      const bool is_cut_off = (warp_heads & ((1U << own_warp()) - 1)) != 0;
      shared().stages[stage].continuing[own_warp()] =
          is_cut_off ? 0 : thread.first_head() - warp_tile();
    }

    const Total before_warp = detail::from_lane(warp_tiles, own_warp() - 1);
    const Total before_lane = detail::from_lane(through, own_lane() - 1);
    const bool has_before = threadIdx.x > 0 && !thread.starts_with_head();
    Total before = own_lane() == 0 ? before_warp : before_lane;
    if (has_before && own_warp() > 0 && own_lane() > 0 && !follows_head) {
      before = op_(before_warp, before_lane);
    }
    thread.scan(before, has_before);
  }

  __device__ __forceinline__ LookedBack look_back(unsigned stage) {
    typename Shared::Stage& known = shared().stages[stage];
    return detail::look_back_into<warps>(known.earlier_totals,
                                         tree(shared().drawn[stage], known.first_tile), op_);
  }

  // Stores the tile, with what came before it combined into its first segment.
  __device__ __forceinline__ void finish(unsigned stage, LookedBack found) {
    const typename Shared::Stage& known = shared().stages[stage];
    CarryIn<Total, Op> carry{{}, op_, found.totals > 0, job_.is_exclusive && own_warp() == 0};
    if (carry.applies) {
      const Total earlier = known.earlier_totals[min(own_lane(), found.totals - 1)];
      carry.before = detail::join_lanes<max_look_back_steps<Total>>(earlier, found.totals, op_);
    }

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
      carry.applies = false;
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
