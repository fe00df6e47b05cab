// A block reduces the columns of one tile. No block waits for another.
//
// A Reduction has a Total, an associative `op`, the `identity` that an empty column gives, and:
//   of_value(value, position)   the total of one value, or a partial total as it is
//   finish(segment, total)      writes a result
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/axis/chunk_tree.cuh"
#include "warpbook/detail/axis/copy.cuh"
#include "warpbook/detail/axis/tile.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"

namespace warpbook::detail::axis {

template <class Reduction, class Staged, class Total = typename Reduction::Total>
__device__ __forceinline__ Total reduce_chunk(const Slot<Staged>* slot, unsigned step,
                                              unsigned count, std::uint64_t position,
                                              Reduction& reduction) {
  if (count == 0) return reduction.identity;
  Total total = reduction.of_value(slot->values[0], position);
  constexpr int batch = sizeof(Staged) <= 8 ? 8 : 1;
#pragma unroll batch
  for (unsigned i = 1; i < count; ++i) {
    slot += step;
    total = reduction.op(total, reduction.of_value(slot->values[0], position + i));
  }
  return total;
}

inline namespace WARPBOOK_DETAIL_BUILD {

// With several layers, it writes `partials` in place of results: matrices with a row for each
// layer.
template <unsigned Threads, class Staged, class Input, class Reduction,
          class Total = typename Reduction::Total>
__global__ void __launch_bounds__(Threads)
    reduce_columns(Input values, const __grid_constant__ Layout layout, Reduction reduction,
                   Total* partials) {
  let_next_kernel_start();
  const Tiling& tiling = layout.tiling;
  const Tile tile(layout, locate_tile(layout, blockIdx.x));
  const Rectangle& rectangle = tile.rectangle();
  auto* const totals = &dynamic_shared<Slot<Total>>();
  Slot<Staged>* const slots = reinterpret_cast<Slot<Staged>*>(totals + Threads) +
                              axis::shift_of<load_size<Input, Staged>>(values, rectangle);
  wait_for_previous_kernel();
  axis::load<Threads>(slots, values, rectangle);

#pragma unroll 1
  for (unsigned first = 0; first < tile.chunks(); first += Threads) {
    const Chunk chunk = tile.chunk(first + threadIdx.x);
    Total total = axis::reduce_chunk(slots + chunk.slot, layout.value_step, chunk.count,
                                     tile.position(chunk), reduction);
    total = ChunkTree<Total>(totals, tiling, chunk).template build<false>(total, reduction.op);
    if (!chunk.is_last) continue;
    const std::uint64_t row = tile.matrix(chunk.matrix) * tiling.layers + tile.layer();
    const std::uint64_t index = row * tiling.shape.columns + tile.column(chunk.column);
    if (tiling.layers > 1) {
      partials[index] = total;
    } else {
      reduction.finish(index, total);
    }
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::axis
