// One block's steps in a selection, for the kernel in scan/kernel.cuh.
//
// Each warp closes up the results of its own warp tile in shared memory. Only the warp tiles'
// totals are scanned, and they tell each warp where its results go. A Selection says what a warp
// does:
//   items_per_thread, item_bytes       the items of a thread, and the bytes read for each
//   WarpTile                           its shared memory
//   Total                              what later warps need to know; Total{} stands for no items
//   prefetch(first, count)             for the whole block, as in scan/job.cuh
//   start(warp_tile, items)            loads and closes it up, and gives every lane its Total
//   finish(warp_tile, items, before)   stores the results, and gives their number up to here
//
// A tile stores only after every earlier one has loaded, so the results may replace the input.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/look_back.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/select/thread.cuh"

namespace warpbook::detail {

// Where the number of results goes.
struct CountOutput {
  void* address;
  bool is_wide;

  __device__ void write(std::uint64_t count) const {
    if (is_wide) {
      *static_cast<std::uint64_t*>(address) = count;
    } else {
      *static_cast<std::uint32_t*>(address) = count;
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
  using WarpTile = typename Selection::WarpTile;
  using Total = typename Job::Total;
  static constexpr unsigned warps = Threads / warp_threads;
  static constexpr unsigned warp_tile_size = warp_threads * Selection::items_per_thread;

  // The warp tiles of each stage follow it.
  struct alignas(128) Shared {
    unsigned drawn[scan_max_stages];
    struct Stage {
      Total warp_totals[warps];
      Total earlier_totals[max_look_back_steps<Total>];
    } stages[scan_max_stages];
  };

 public:
  static constexpr int threads = Threads;
  static constexpr int min_resident = 0;  // The compiler chooses.

  static constexpr std::size_t shared_bytes(const Job& /*job*/, unsigned stages) {
    return sizeof(Shared) + std::size_t{stages} * warps * sizeof(WarpTile);
  }

  __device__ SelectBlock(const Job& job, std::uint64_t count, LookBackNode<Total>* nodes, Op op)
      : job_(job), count_(count), nodes_(nodes), op_(op) {
    // There is then no last warp tile to write it.
    if (count == 0 && blockIdx.x == 0 && threadIdx.x == 0) job.result_count.write(0);
  }

  __device__ static unsigned& drawn(unsigned stage) { return shared().drawn[stage]; }

  __device__ __forceinline__ void prefetch(const TileRange& tile) const {
    job_.selection.prefetch(tile.first, tile.count);
  }

  __device__ __forceinline__ void start(unsigned stage) {
    const unsigned index = drawn(stage);
    Total* const totals = shared().stages[stage].warp_totals;
    if (const WarpTileItems items = own_items(index); items.count > 0) {
      const Total total = job_.selection.start(own_warp_tile(stage), items);
      if (own_lane() == 0) totals[own_warp()] = total;
    }
    __syncthreads();
    // No tile reads the last one's total.
    if (own_warp() == warps - 1 && std::uint64_t{index + 1} * warps * warp_tile_size < count_) {
      const Total own = totals[min(own_lane(), warps - 1)];
      tree(index).post(detail::join_lanes<warps>(own, warps, op_), /*has_head=*/false, op_);
    }
  }

  __device__ __forceinline__ LookedBack look_back(unsigned stage) {
    return detail::look_back_into<warps>(shared().stages[stage].earlier_totals, tree(drawn(stage)),
                                         op_);
  }

  __device__ __forceinline__ void finish(unsigned stage, LookedBack found) {
    const WarpTileItems items = own_items(found.tile);
    if (items.count == 0) return;
    // A lane for each step of the look-back, then one for each earlier warp tile.
    const typename Shared::Stage& known = shared().stages[stage];
    const unsigned terms = found.totals + own_warp();
    Total before{};
    if (own_lane() < terms) {
      before = own_lane() < found.totals ? known.earlier_totals[own_lane()]
                                         : known.warp_totals[own_lane() - found.totals];
    }
    if (terms > 0) before = detail::join_lanes<warp_threads>(before, terms, op_);
    const std::uint64_t results = job_.selection.finish(own_warp_tile(stage), items, before);
    if (items.is_last && own_lane() == 0) job_.result_count.write(results);
  }

 private:
  __device__ static Shared& shared() { return dynamic_shared<Shared>(); }

  __device__ static WarpTile& own_warp_tile(unsigned stage) {
    return reinterpret_cast<WarpTile*>(&shared() + 1)[stage * warps + own_warp()];
  }
  [[nodiscard]] __device__ WarpTileItems own_items(unsigned tile) const {
    const TileRange warp_tile(std::uint64_t{tile} * warps + own_warp(), warp_tile_size, count_);
    return {warp_tile.first, warp_tile.count, warp_tile.first + warp_tile.count == count_};
  }
  [[nodiscard]] __device__ LookBackTree<Total> tree(unsigned tile) const {
    return {nodes_, job_.tiles.max_count, job_.tiles.is_flat, tile, 0};
  }

  const Job& job_;
  std::uint64_t count_;
  LookBackNode<Total>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
