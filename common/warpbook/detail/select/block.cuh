// One block's steps in a selection, for the kernel in scan/kernel.cuh.
//
// Each warp closes up the results of its own strip in shared memory. Only the strips' totals are
// scanned, and they tell each warp where its results go. A Selection says what a warp does:
//   run_size, item_bytes             the items of a thread, and the bytes read for each
//   Strip                            its shared memory
//   Total                            what later strips need to know; Total{} stands for no items
//   prefetch(first, count)           for the whole block, as in scan/job.cuh
//   start(strip, items)              loads and closes up the strip, and gives every lane its Total
//   finish(strip, items, before)     stores the results, and gives their number up to here
//
// A tile stores only after every earlier one has loaded, so the results may replace the input.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/scan/tree.cuh"
#include "warpbook/detail/select/run.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

// Where the number of results goes.
struct CountOutput {
  void* place;
  bool is_wide;

  __device__ void write(std::uint64_t count) const {
    if (is_wide) {
      *static_cast<std::uint64_t*>(place) = count;
    } else {
      *static_cast<std::uint32_t*>(place) = count;
    }
  }
};

template <class SelectionType, class Count>
struct SelectJob {
  using Selection = SelectionType;
  using Total = typename Selection::Total;

  Selection selection;
  Count count;
  CountOutput result_count;
  ScanTiles tiles{};
};

// The whole block calls each method.
template <int Threads, class Job, class Op>
class SelectBlock {
  using Selection = typename Job::Selection;
  using Strip = typename Selection::Strip;
  using Total = typename Job::Total;
  static constexpr unsigned warps = Threads / warp_threads;
  static constexpr unsigned strip_size = warp_threads * Selection::run_size;

  // The strips of each stage follow it.
  struct alignas(128) Shared {
    unsigned drawn[scan_max_stages];
    struct Stage {
      Total strip_totals[warps];
      SegmentTotal<Total> earlier_totals[scan_most_steps<Total>];
    } stages[scan_max_stages];
  };

 public:
  static constexpr int threads = Threads;

  static constexpr std::size_t shared_bytes(const ScanTiles& /*tiles*/, unsigned stages) {
    return sizeof(Shared) + std::size_t{stages} * warps * sizeof(Strip);
  }

  __device__ SelectBlock(const Job& job, std::uint64_t count, ScanNode<Total>* nodes, Op op)
      : job_(job), count_(count), nodes_(nodes), op_(op) {
    // There is then no last strip to write it.
    if (count == 0 && blockIdx.x == 0 && threadIdx.x == 0) job.result_count.write(0);
  }

  __device__ static unsigned& drawn(unsigned stage) { return shared().drawn[stage]; }

  __device__ __forceinline__ void prefetch(const ScanTile& tile) const {
    job_.selection.prefetch(tile.first, tile.count);
  }

  __device__ __forceinline__ void start(unsigned stage) {
    const unsigned index = drawn(stage);
    Total* const totals = shared().stages[stage].strip_totals;
    if (const StripItems items = own_items(index); items.count > 0) {
      const Total total = job_.selection.start(own_strip(stage), items);
      if (own_lane() == 0) totals[own_warp()] = total;
    }
    __syncthreads();
    // No tile reads the last one's total.
    if (own_warp() == warps - 1 && std::uint64_t{index + 1} * warps * strip_size < count_) {
      const SegmentTotal<Total> own{totals[min(own_lane(), warps - 1)], false};
      tree(index).post(detail::join_lanes<warps>(own, warps, op_), op_);
    }
  }

  __device__ __forceinline__ LookedBack look_back(unsigned stage) {
    return detail::look_back_into<warps>(shared().stages[stage].earlier_totals, tree(drawn(stage)),
                                         op_);
  }

  __device__ __forceinline__ void finish(unsigned stage, LookedBack found) {
    const StripItems items = own_items(found.tile);
    if (items.count == 0) return;
    // A lane for each step of the look-back, then one for each earlier strip.
    const typename Shared::Stage& known = shared().stages[stage];
    const unsigned parts = found.totals + own_warp();
    SegmentTotal<Total> before{};
    if (own_lane() < parts) {
      before.value = own_lane() < found.totals ? known.earlier_totals[own_lane()].value
                                               : known.strip_totals[own_lane() - found.totals];
    }
    if (parts > 0) before = detail::join_lanes<warp_threads>(before, parts, op_);
    const std::uint64_t results = job_.selection.finish(own_strip(stage), items, before.value);
    if (items.is_last && own_lane() == 0) job_.result_count.write(results);
  }

 private:
  __device__ static Shared& shared() { return dynamic_shared<Shared>(); }

  __device__ static Strip& own_strip(unsigned stage) {
    return reinterpret_cast<Strip*>(&shared() + 1)[stage * warps + own_warp()];
  }
  [[nodiscard]] __device__ StripItems own_items(unsigned tile) const {
    const ScanTile strip(std::uint64_t{tile} * warps + own_warp(), strip_size, count_);
    return {strip.first, strip.count, strip.first + strip.count == count_};
  }
  [[nodiscard]] __device__ ScanTree<Total> tree(unsigned tile) const {
    return {nodes_, job_.tiles.most, job_.tiles.is_flat, tile, 0};
  }

  const Job& job_;
  std::uint64_t count_;
  ScanNode<Total>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
