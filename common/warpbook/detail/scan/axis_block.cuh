// One block's steps in a scan of equal rows or along an axis, for kernel.cuh. axis/tiling.h says
// what a tile, a layer and a chunk are.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/axis/chunk_tree.cuh"
#include "warpbook/detail/axis/copy.cuh"
#include "warpbook/detail/axis/tile.cuh"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/scan/axis_chunk.cuh"
#include "warpbook/detail/scan/axis_look_back.cuh"
#include "warpbook/detail/scan/float_sums.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/scan/maybe_total.cuh"

namespace warpbook::detail {

template <class TotalType, class ResultType, class InputType, class Output>
struct AxisScanJob {
  using Total = TotalType;
  using Result = ResultType;
  using Input = InputType;
  // Each result takes its value's place in shared memory.
  using Staged = std::conditional_t<std::is_same_v<ValueOf<Input>, Result>, Result, Total>;
  static constexpr unsigned pack =
      std::max(axis::load_size<Input, Staged>, axis::store_size<Output, Staged>);

  Input values;
  Output results;
  MaybeTotal<Total> initial;  // Of an exclusive scan.
  axis::Layout layout;
  unsigned chunk_levels = axis::tree_levels(layout.tiling.chunks);
  unsigned levels = axis::tree_levels(layout.tiling.layers);  // Of the layers' trees.

  // To the kernel, each tile is one item.
  CountOnHost count{layout.tiling.tiles()};
  ScanTiles tiles{};
};

// The whole block calls each method.
template <int Threads, class Job, class Op>
class AxisScanBlock {
  using Total = typename Job::Total;
  using Staged = typename Job::Staged;
  using Output = decltype(Job::results);
  using Slot = axis::Slot<Staged>;
  using Chunks = axis::ChunkTree<Total>;
  using Layers = LayerTree<Total>;

  struct alignas(pack_bytes) Header {
    axis::TileExtent extents[scan_max_stages];
    unsigned drawn[scan_max_stages];
  };

 public:
  static constexpr int threads = Threads;
#ifdef __CUDACC_DEBUG__
  // Functions are not inlined then, and one that needs more registers would fail to link.
  static constexpr int min_resident = 0;
#else
  // Enough for one stage to keep the memory busy, and as many as hold two stages.
  static constexpr int min_resident = sizeof(Total) <= 4 ? 4 : sizeof(Total) <= 8 ? 3 : 0;
#endif

  // The stages' tiles; each level's prefix for each column; and each stage's chunk totals and
  // values.
  __host__ __device__ static constexpr unsigned shared_bytes(const Job& job, unsigned stages) {
    const auto in_packs = [](unsigned bytes) {
      return (bytes + pack_bytes - 1) / pack_bytes * pack_bytes;
    };
    return sizeof(Header) + in_packs(job.levels * job.layout.tiling.columns * sizeof(Total)) +
           stages * in_packs(Threads * sizeof(Total) + job.layout.slots * sizeof(Staged));
  }

  __device__ AxisScanBlock(const Job& job, std::uint64_t /*count*/, LookBackNode<Total>* nodes,
                           Op op)
      : job_(job), tiling_(job.layout.tiling), nodes_(nodes), op_(op) {}

  __device__ static unsigned& drawn(unsigned stage) { return header().drawn[stage]; }

  // Only a contiguous tile gains from it.
  __device__ __forceinline__ void prefetch(const TileRange& tile) const {
    if (tile.count == 0 || tiling_.strips > 1 || own_warp() > 0) return;
    const axis::Rectangle rectangle = axis::locate_tile(job_.layout, tile.first).rectangle;
    detail::prefetch_to_l2(detail::advanced(job_.values, rectangle.first), rectangle.width,
                           warp_threads);
  }

  // Loads the stage's tile, and posts its columns' totals.
  __device__ __forceinline__ void start(unsigned stage) {
    const axis::TileExtent extent = axis::locate_tile(job_.layout, drawn(stage));
    if (threadIdx.x == 0) header().extents[stage] = extent;
    const axis::Tile tile(job_.layout, extent);
    Slot* const values = slots(stage, tile);
    axis::load<Threads>(values, job_.values, tile.rectangle());
    if (tiling_.chunks == 1 && tiling_.layers == 1) return;

    const axis::Chunk chunk = tile.chunk(threadIdx.x);
    Total total{};
    if (chunk.count > 0) {
      total = ChunkScan(job_, values + chunk.slot, chunk, tile.layer(), op_).total();
    }
    total = Chunks(chunk_totals(stage), tiling_, chunk).template build<true>(total, op_);
    if (chunk.is_last && tile.layer() + 1 < tiling_.layers) {
      Layers(nodes_, tiling_, tile, chunk.column).post(total, op_);
    }
  }

  // A thread waits for one level of one column's tree at a time.
  __device__ __forceinline__ LookedBack look_back(unsigned stage) {
    const axis::Tile tile(job_.layout, header().extents[stage]);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < job_.levels * tiling_.columns; i += Threads) {
      const auto [level, column] = job_.layout.columns.divide(i);
      if (column < tile.columns() && Layers::earlier_siblings(tile.layer(), level) > 0) {
        layer_prefixes()[i] = Layers(nodes_, tiling_, tile, column).read(level, op_);
      } else if constexpr (sums_floats<Total, Op>) {
        layer_prefixes()[i] = empty_sum<Total>;
      }
    }
    __syncthreads();
    return {};
  }

  __device__ __forceinline__ void finish(unsigned stage, LookedBack /*found*/) {
    const axis::Tile tile(job_.layout, header().extents[stage]);
    Slot* const values = slots(stage, tile);
    // An iterator takes its results one at a time anyway. With a warp's width of columns, each
    // thread can write its own.
    const bool writes_directly = !std::is_pointer_v<Output> && tiling_.columns >= warp_threads;
#pragma unroll 1
    for (unsigned number = threadIdx.x; number < tile.chunks(); number += Threads) {
      const axis::Chunk chunk = tile.chunk(number);
      if (chunk.count == 0) continue;
      ChunkScan own(job_, values + chunk.slot, chunk, tile.layer(), op_);
      const Chunks earlier(chunk_totals(stage), tiling_, chunk);
      const Total* const of_layers = layer_prefixes() + chunk.column;
      if (writes_directly) {
        const auto first = detail::advanced(job_.results, tile.index(chunk));
        own.scan(earlier, of_layers,
                 ToArray<typename Job::Result, Output>{first, tiling_.shape.columns});
      } else {
        own.scan(earlier, of_layers, ToSlots<Staged>{values + chunk.slot, job_.layout.value_step});
      }
    }
    __syncthreads();
    if (writes_directly) return;
    axis::store<Threads, typename Job::Result>(job_.results, values,
                                               header().extents[stage].rectangle);
  }

 private:
  template <class T>
  __device__ static T* shared_at(unsigned offset) {
    return reinterpret_cast<T*>(&dynamic_shared<char>() + offset);
  }
  __device__ static Header& header() { return dynamic_shared<Header>(); }
  __device__ static Total* layer_prefixes() { return shared_at<Total>(sizeof(Header)); }

  [[nodiscard]] __device__ axis::Slot<Total>* chunk_totals(unsigned stage) const {
    return shared_at<axis::Slot<Total>>(shared_bytes(job_, stage));
  }

  [[nodiscard]] __device__ __forceinline__ Slot* slots(unsigned stage,
                                                       const axis::Tile& tile) const {
    unsigned shift = 0;
    if constexpr (axis::load_size<typename Job::Input, Staged> > 1) {
      shift = axis::shift_of<Job::pack>(job_.values, tile.rectangle());
    } else {
      shift = axis::shift_of<Job::pack>(job_.results, tile.rectangle());
    }
    return reinterpret_cast<Slot*>(chunk_totals(stage) + Threads) + shift;
  }

  const Job& job_;
  const axis::Tiling& tiling_;
  LookBackNode<Total>* nodes_;
  Op op_;
};

}  // namespace warpbook::detail
