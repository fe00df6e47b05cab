// Tiles for equal rows, as tile.cuh describes. A tile takes whole rows if it can hold one.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/segmented_reduce/tile.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail::segmented_reduce {

template <class Shape>
struct RowPartition {
  struct Shared {};

  struct Tile : TileBounds {
    const RowPartition& partition;
    unsigned first_end;  // The position where its first row ends, or any past the tile.

    [[nodiscard]] __device__ unsigned start(unsigned row) const {
      return row == 0 ? begin : min(first_end + (row - 1) * partition.period, end);
    }

    [[nodiscard]] __device__ unsigned heads(Shared& /*shared*/) const {
      const unsigned first = threadIdx.x * Shape::items_per_thread;
      const unsigned step = max(partition.period, 1U);
      const unsigned to_head =
          first <= first_end ? first_end - first : step - 1 - (first - first_end - 1) % step;
      return to_head < Shape::items_per_thread ? partition.periodic_bits << to_head : 0;
    }

    [[nodiscard]] __device__ unsigned first_tile() const {
      return partition.crosses_tiles ? first_segment * partition.length / Shape::steps : blockIdx.x;
    }
  };

  std::uint64_t rows;
  std::uint64_t length;
  unsigned rows_per_tile;
  bool crosses_tiles;
  std::uint64_t tiles;
  unsigned period;             // The length, or more than a tile.
  unsigned periodic_bits = 0;  // A bit at each multiple of it.

  constexpr explicit RowPartition(const EqualRows& segments)
      : rows(segments.segment_bound()),
        length(segments.length()),
        rows_per_tile(Shape::steps / std::max<std::uint64_t>(length, 1)),
        crosses_tiles(rows_per_tile == 0),
        tiles(crosses_tiles ? cuda::ceil_div<std::uint64_t>(segments.item_bound(), Shape::steps)
                            : cuda::ceil_div<std::uint64_t>(rows, rows_per_tile)),
        period(std::min<std::uint64_t>(length, Shape::capacity)) {
    for (unsigned bit = 0; bit < 32; bit += std::max(period, 1U)) periodic_bits |= 1U << bit;
  }

  [[nodiscard]] static Span offsets_span() { return {}; }
  [[nodiscard]] static Span count_span() { return {}; }
  [[nodiscard]] std::uint64_t blocks() const { return tiles; }
  [[nodiscard]] __device__ unsigned tiles_in_use() const { return tiles; }

  [[nodiscard]] __device__ Tile tile_at(unsigned index, Shared& /*shared*/) const {
    if (!crosses_tiles) {
      const std::uint64_t row = std::uint64_t{index} * rows_per_tile;
      const auto ended = static_cast<unsigned>(min(rows - row, std::uint64_t{rows_per_tile}));
      const TileBounds bounds(Shape::origin_of(row * length), row * length, ended * period, row,
                              ended);
      return {bounds, *this, bounds.begin + period};
    }
    const std::uint64_t item = std::uint64_t{index} * Shape::steps;
    const std::uint64_t row = item / length;
    const auto items =
        static_cast<unsigned>(min(rows * length - item, std::uint64_t{Shape::steps}));
    const auto to_end =
        static_cast<unsigned>(min((row + 1) * length - item, std::uint64_t{Shape::capacity}));
    const TileBounds bounds(Shape::origin_of(item), item, items, row, to_end <= items ? 1 : 0);
    return {bounds, *this, bounds.begin + to_end};
  }
};

}  // namespace warpbook::detail::segmented_reduce
