// One block's steps in a scan. It takes a tile, a warp a strip of that, and a thread a run.
#pragma once

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/scan/run.cuh"
#include "warpbook/detail/scan/tree.cuh"
#include "warpbook/detail/strip_store.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

// The start of a block's dynamic shared memory. A tile for each stage follows it.
template <int Threads, class Total>
struct alignas(128) ScanShared {
  static constexpr unsigned warps = Threads / warp_threads;
  SegmentTotal<Total> strip_totals[warps];
  unsigned drawn[scan_max_stages];
  struct Stage {
    unsigned first_tile;         // As in ScanTree.
    unsigned continuing[warps];  // How many of a strip's values come before the tile's first head.
    SegmentTotal<Total> earlier_totals[scan_most_steps<Total>];  // The earliest first.
  } stages[scan_max_stages];
};

// Combines what came before a tile into a strip's values, as they are stored.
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

  __device__ ScanBlock(const Job& job, std::uint64_t count, ScanNode<Total>* nodes, Op op)
      : job_(job), count_(count), nodes_(nodes), op_(op) {}

  __device__ static unsigned& drawn(unsigned stage) { return shared().drawn[stage]; }

  __device__ __forceinline__ void prefetch(const ScanTile& tile) const {
    job_.input.prefetch(tile.first, tile.count);
  }

  // Loads the stage's tile, posts its total, and scans it as if nothing came before it.
  __device__ __forceinline__ void start(unsigned stage) {
    const unsigned index = shared().drawn[stage];
    const ScanTile tile(index, job_.tiles.size, count_);
    const auto heads = job_.heads.in_tile(tile.first, job_.tiles.size);
    const unsigned first_tile =
        heads.segment_start == 0 ? 0 : heads.segment_start / job_.tiles.size;
    if (threadIdx.x == 0) shared().stages[stage].first_tile = first_tile;
    job_.input.load(values(stage) + strip(), tile.first + strip(), strip_count(tile));

    const ScanRun<Job, decltype(heads), Op> run(job_, tile, heads, values(stage), op_);
    const unsigned run_heads = __ballot_sync(whole_warp, run.has_head());
    const Total through = detail::scan_lanes(run.total(), reach_within(run_heads), op_);
    if (own_lane() == warp_threads - 1) {
      shared().strip_totals[own_warp()] = {through, run_heads != 0};
    }
    __syncthreads();

    // The strips are scanned as the runs were, a lane for each, by every warp.
    const SegmentTotal<Total> of_strip = shared().strip_totals[min(own_lane(), warps - 1)];
    const unsigned strip_heads = __ballot_sync(whole_warp, of_strip.has_head);
    const unsigned reach = own_lane() < warps ? reach_within(strip_heads) : 0;
    const Total strips = detail::scan_lanes<warps>(of_strip.value, reach, op_);
    if (own_warp() == warps - 1 && job_.tiles.most > 1) {
      tree(index, first_tile).post({detail::from_lane(strips, warps - 1), strip_heads != 0}, op_);
    }

    const bool follows_head = (run_heads & ((1U << own_lane()) - 1)) != 0;
    if (!follows_head && (run.has_head() || own_lane() == warp_threads - 1)) {
      const bool is_cut_off = (strip_heads & ((1U << own_warp()) - 1)) != 0;
      shared().stages[stage].continuing[own_warp()] = is_cut_off ? 0 : run.first_head() - strip();
    }

    const Total before_strip = detail::from_lane(strips, own_warp() - 1);
    const Total before_lane = detail::from_lane(through, own_lane() - 1);
    const bool has_before = threadIdx.x > 0 && !run.starts_with_head();
    Total before = own_lane() == 0 ? before_strip : before_lane;
    if (has_before && own_warp() > 0 && own_lane() > 0 && !follows_head) {
      before = op_(before_strip, before_lane);
    }
    run.scan(before, has_before);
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
      const SegmentTotal<Total> earlier = known.earlier_totals[min(own_lane(), found.totals - 1)];
      carry.before = detail::join_lanes<scan_most_steps<Total>>(earlier, found.totals, op_).value;
    }

    const ScanTile tile(found.tile, job_.tiles.size, count_);
    Total* const own = values(stage) + strip();
    const unsigned continuing = known.continuing[own_warp()];
    // A strip with a head takes the carry here, so that no store has to test its place.
    if (continuing < strip_count(tile)) {
#pragma unroll 1
      for (unsigned i = own_lane(); i < continuing; i += warp_threads) {
        detail::store_one<Total>(own + i, own + i, i == 0, carry);
      }
      __syncwarp();
      carry.applies = false;
    }
    job_.output.store(tile.first + strip(), own, strip_count(tile), carry);
  }

 private:
  using Shared = ScanShared<Threads, Total>;
  static constexpr unsigned warps = Shared::warps;

  __device__ static Shared& shared() { return dynamic_shared<Shared>(); }

  [[nodiscard]] __device__ Total* values(unsigned stage) const {
    return reinterpret_cast<Total*>(&shared() + 1) + stage * job_.tiles.size;
  }
  [[nodiscard]] __device__ unsigned strip() const { return own_warp() * (job_.tiles.size / warps); }
  [[nodiscard]] __device__ unsigned strip_count(const ScanTile& tile) const {
    return tile.count_from(strip(), job_.tiles.size / warps);
  }
  [[nodiscard]] __device__ ScanTree<Total> tree(unsigned index, unsigned first_tile) const {
    return {nodes_, job_.tiles.most, job_.tiles.is_flat, index, first_tile};
  }

  const Job& job_;
  std::uint64_t count_;
  ScanNode<Total>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
