// One block's steps in a scan. It takes a tile, a warp a strip of that, and a thread a run.
#pragma once

#include <cstdint>

#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/mailbox.cuh"
#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/scan/run.cuh"
#include "warpbook/detail/scan/tree.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

inline constexpr unsigned scan_max_stages = 2;

// The start of a block's dynamic shared memory. A tile for each stage follows it.
template <int Threads, class Total>
struct alignas(128) ScanShared {
  static constexpr unsigned warps = Threads / warp_threads;
  SegmentTotal<Total> strip_totals[warps];
  unsigned drawn[scan_max_stages];
  struct Stage {
    unsigned first_tile;         // As in ScanTree.
    unsigned continuing[warps];  // How many of a strip's values come before the tile's first head.
    SegmentTotal<Total> sibling_totals[scan_tree_levels];
  } stages[scan_max_stages];
};

// Combines what came before a tile into the values of a strip that continue its segment.
template <class Total, class Op>
struct CarryIn {
  Total before;
  Op op;
  unsigned continuing;
  bool replaces_first;  // The first result of an exclusive scan's tile is `before` alone.

  template <unsigned Size>
  __device__ __forceinline__ void operator()(unsigned first, Pack<Total, Size>& pack) {
    const bool opens = replaces_first && first == 0;
    if (Size > 4 && first + Size <= continuing && !opens) {
#pragma unroll
      for (Total& value : pack.values) value = op(before, value);
      return;
    }
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (first + i >= continuing) continue;
      if (opens && i == 0) {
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
  __device__ ScanBlock(const Job& job, std::uint64_t count, Mailbox<Total>* nodes, Op op)
      : job_(job), count_(count), nodes_(nodes), op_(op) {}

  // Gives every thread the tile that thread 0 has drawn for this stage.
  __device__ unsigned share_ticket(unsigned stage, unsigned ticket) {
    if (threadIdx.x == 0) shared().drawn[stage] = ticket;
    __syncthreads();
    return shared().drawn[stage];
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

  // Waits for what came before the stage's tile, a warp for each level of the tree. It returns the
  // tile's place in the tree, since the stage may draw anew before a slow thread is in finish().
  __device__ __forceinline__ ScanTree<Total> look_back(unsigned stage) {
    const ScanTree<Total> nodes = tree(shared().drawn[stage], shared().stages[stage].first_tile);
#pragma unroll 1
    for (unsigned level = own_warp(); nodes.reaches(level); level += warps) {
      if (nodes.siblings(level) == 0) continue;
      const SegmentTotal<Total> total = nodes.read_siblings(level, op_);
      if (own_lane() == 0) shared().stages[stage].sibling_totals[level] = total;
    }
    __syncthreads();
    return nodes;
  }

  // Stores the tile, with what came before it combined into its first segment.
  __device__ __forceinline__ void finish(unsigned stage, const ScanTree<Total>& nodes) {
    CarryIn<Total, Op> carry{{},
                             op_,
                             shared().stages[stage].continuing[own_warp()],
                             job_.is_exclusive && own_warp() == 0};
    bool has_before = false;
#pragma unroll 1
    for (unsigned level = 0; nodes.reaches(level); ++level) {
      if (nodes.siblings(level) == 0) continue;
      const SegmentTotal<Total> total = shared().stages[stage].sibling_totals[level];
      if (has_before) {
        carry.before = op_(total.value, carry.before);
      } else {
        carry.before = total.value;
      }
      has_before = true;
      if (total.has_head) break;
    }
    const ScanTile tile(nodes.tile, job_.tiles.size, count_);
    job_.output.store(tile.first + strip(), values(stage) + strip(), strip_count(tile), carry);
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
    return {nodes_, job_.tiles.most, index, first_tile};
  }

  const Job& job_;
  std::uint64_t count_;
  Mailbox<Total>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
