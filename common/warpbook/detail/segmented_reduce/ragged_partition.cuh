// Tiles for ragged segments, by Merrill and Garland's merge path.
//
// The work is a list of steps: the items of segment 0, its end, the items of segment 1, its end,
// and so on. Each tile takes the same number of steps, so neither a long segment nor a million
// empty ones fall to one block. The end of segment s is step offsets[s + 1] - offsets[0] + s.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/head_bits.cuh"
#include "warpbook/detail/core/offset_search.cuh"
#include "warpbook/detail/core/offsets.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/segmented_reduce/tile.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail::segmented_reduce {

template <class Shape, class Offset>
struct RaggedPartition {
  struct Shared {
    OffsetPair found;
    HeadBits<Shape::threads, Shape::capacity> heads;
  };

  struct Tile : TileBounds {
    const OffsetsView<Offset>& offsets;
    unsigned index;

    // Where its k-th segment starts, or the nearest of its own positions.
    [[nodiscard]] __device__ unsigned start(unsigned segment) const {
      return min(max(offsets[first_segment + segment], origin + begin), origin + end) - origin;
    }

    // The whole block calls it, for a bit for each head among the thread's items.
    [[nodiscard]] __device__ __forceinline__ unsigned heads(Shared& shared) const {
      shared.heads.mark(offsets, first_segment + 1, ended, origin, end);
      __syncthreads();
      return shared.heads.from(threadIdx.x * Shape::items_per_thread);
    }

    // The tile in which its first segment starts.
    [[nodiscard]] __device__ unsigned first_tile() const {
      const std::uint64_t step = offsets[first_segment] - offsets[0] + first_segment;
      return min(step / Shape::steps, std::uint64_t{index});
    }
  };

  OffsetsView<Offset> offsets;
  std::uint64_t items_bound;
  std::uint64_t tiles;
  bool crosses_tiles;

  constexpr explicit RaggedPartition(const RaggedSegments<Offset>& segments)
      : offsets(segments),
        items_bound(std::min<std::uint64_t>(segments.item_bound(), Span::too_long)),
        tiles(cuda::ceil_div<std::uint64_t>(
            items_bound + std::min<std::uint64_t>(segments.segment_bound(), Span::too_long),
            Shape::steps)),
        crosses_tiles(tiles > 1) {}

  // A bound on the segments that is far past the items is likely to be loose.
  [[nodiscard]] std::uint64_t blocks() const {
    return offsets.count().is_on_device() ? std::min(tiles, 2 * items_bound / Shape::steps + 1024)
                                          : tiles;
  }

  // With a count on the device, they may be fewer than `tiles`.
  [[nodiscard]] __device__ unsigned tiles_in_use() const {
    return max(cuda::ceil_div<std::uint64_t>(items_bound + offsets.segments(), Shape::steps),
               std::uint64_t{1});
  }

  // The whole block calls it.
  [[nodiscard]] __device__ __forceinline__ Tile tile_at(unsigned index, Shared& shared) const {
    const std::uint64_t nominal_step = std::uint64_t{index} * Shape::steps;
    const OffsetSearch<Shape::threads, 1, Offset> search(offsets, nominal_step + Shape::steps / 2);
    const ItemRange range = offsets.items();
    shared.heads.clear();
    const std::uint64_t segments = offsets.segments();
    const std::uint64_t items = range.end - range.begin;
    const TileRange steps(index, Shape::steps, items + segments);
    const std::uint64_t step = min(steps.first, items + segments);
    const OffsetPair past =
        search.first_past(range.begin + step, range.begin + step + steps.count, shared.found);

    // The limits change nothing unless the offsets are bad.
    const std::uint64_t segment = min(max(past.indices[0] - 1, step - min(step, items)), step);
    const auto ended = static_cast<unsigned>(
        min(max(past.indices[1] - 1, segment) - segment, std::uint64_t{steps.count}));
    const std::uint64_t item = step - segment;
    const auto own_items =
        static_cast<unsigned>(min(items - item, std::uint64_t{steps.count - ended}));
    // No item before the first segment may be read.
    const std::uint64_t origin = max(Shape::origin_of(range.begin + item), range.begin);
    return {{origin, range.begin + item, own_items, segment, ended}, offsets, index};
  }
};

}  // namespace warpbook::detail::segmented_reduce
