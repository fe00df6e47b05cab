// Where a tile's values lie, in the array and in shared memory, and which of them a thread takes.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/axis/copy_plan.cuh"
#include "warpbook/detail/axis/tiling.h"
#include "warpbook/detail/core/divisor.cuh"

namespace warpbook::detail::axis {

// A tile keeps the array's order in shared memory. Each of its contiguous pieces starts as far past
// a pack's boundary as it does in the array, so that whole packs can be copied at any alignment.
struct Layout {
  Tiling tiling;
  unsigned value_step = 0;   // In slots, from one value of a column to the next.
  unsigned matrix_step = 0;  // From one matrix to the next.
  unsigned slots = 0;
  unsigned tiles_per_layer = 0;
  unsigned layer_size = tiling.chunks * tiling.chunk_size;
  Divisor columns{tiling.columns};
  Divisor chunks{tiling.chunks};

  // `pack` is the number of values that one copy moves.
  Layout(const Matrices& shape, const TileLimits& limits, unsigned pack) : tiling(shape, limits) {
    const auto aligned_like = [pack](unsigned width, std::uint64_t pitch) {
      return width + static_cast<unsigned>((pitch - width) % pack);
    };
    const auto length = static_cast<unsigned>(std::min<std::uint64_t>(shape.length, layer_size));
    value_step = aligned_like(tiling.columns, shape.columns);
    matrix_step = aligned_like(length * value_step, shape.stride);
    // Otherwise the many matrices of one warp would start in the same banks.
    if (tiling.chunks * tiling.columns <= 8 && matrix_step % (2 * pack) == 0) matrix_step += pack;

    // Fewer matrices change no result. They leave room for that padding, and spread a small input
    // over the GPU.
    const std::uint64_t each = std::max(matrix_step, 1U);
    const std::uint64_t max_slots = std::uint64_t{limits.threads} * limits.max_chunk * 9 / 8;
    const std::uint64_t spread = std::max(cuda::ceil_div(shape.count, few_tiles), few_slots / each);
    tiling.matrices =
        std::clamp<std::uint64_t>(std::min(max_slots / each, spread), 1, tiling.matrices);
    slots = (tiling.matrices * matrix_step / pack + 3) * pack;  // With any shift, in whole packs.
    tiles_per_layer = tiling.tiles_per_layer();
  }

 private:
  static constexpr std::uint64_t few_tiles = 512;
  static constexpr std::uint64_t few_slots = 1024;
};

struct Chunk {
  unsigned matrix;  // These three count from the tile's first.
  unsigned column;
  unsigned index;
  unsigned slot;  // Of its first value.
  unsigned count;
  bool is_last;  // Of its column, in this tile.
};

struct TileExtent {
  std::uint64_t first_matrix;
  std::uint64_t first_column;
  unsigned layer;
  unsigned matrices;
  unsigned columns;
  unsigned length;
  Rectangle rectangle;
};

// The layers come one after another, so a tile's predecessor is as far behind it as it can be.
__device__ __forceinline__ TileExtent locate_tile(const Layout& layout, unsigned index) {
  const Tiling& tiling = layout.tiling;
  const Matrices& shape = tiling.shape;
  TileExtent tile{};
  tile.layer = tiling.layers == 1 ? 0 : index / layout.tiles_per_layer;
  const unsigned in_layer = index - tile.layer * layout.tiles_per_layer;
  const auto strips = static_cast<unsigned>(tiling.strips);
  const unsigned group = strips == 1 ? in_layer : in_layer / strips;
  const std::uint64_t position = std::uint64_t{tile.layer} * layout.layer_size;
  tile.first_matrix = std::uint64_t{group} * tiling.matrices;
  tile.first_column = std::uint64_t{in_layer - group * strips} * tiling.columns;
  tile.matrices = min(shape.count - tile.first_matrix, std::uint64_t{tiling.matrices});
  tile.columns = min(shape.columns - tile.first_column, std::uint64_t{tiling.columns});
  tile.length = min(shape.length - position, std::uint64_t{layout.layer_size});

  const std::uint64_t first =
      tile.first_matrix * shape.stride + position * shape.columns + tile.first_column;
  const unsigned width = tile.length * tile.columns;
  if (strips > 1) {
    tile.rectangle = {first, tile.columns, tile.length, shape.columns, layout.value_step};
  } else if (width == shape.stride && width == layout.matrix_step) {
    tile.rectangle = {first, tile.matrices * width, 1, 0, 0};
  } else {
    tile.rectangle = {first, width, tile.matrices, shape.stride, layout.matrix_step};
  }
  return tile;
}

class Tile {
 public:
  __device__ Tile(const Layout& layout, const TileExtent& extent)
      : layout_(layout), extent_(extent) {}

  [[nodiscard]] __device__ unsigned layer() const { return extent_.layer; }
  [[nodiscard]] __device__ unsigned columns() const { return extent_.columns; }
  [[nodiscard]] __device__ const Rectangle& rectangle() const { return extent_.rectangle; }

  // Some may be empty. There are more than a block has threads only if each is a whole column.
  [[nodiscard]] __device__ unsigned chunks() const {
    return extent_.matrices * layout_.tiling.chunks * layout_.tiling.columns;
  }

  // Neighbouring threads take neighbouring columns. An empty column has one chunk, of no values.
  [[nodiscard]] __device__ __forceinline__ Chunk chunk(unsigned number) const {
    const auto [rest, column] = layout_.columns.divide(number);
    const auto [matrix, index] = layout_.chunks.divide(rest);
    const unsigned size = layout_.tiling.chunk_size;
    const unsigned first = index * size;
    const bool exists =
        matrix < extent_.matrices && column < extent_.columns && first < max(extent_.length, 1U);
    return {matrix,
            column,
            index,
            matrix * layout_.matrix_step + first * layout_.value_step + column,
            exists ? min(extent_.length - first, size) : 0,
            exists && first + size >= extent_.length};
  }

  // These four count from the start of the array.
  [[nodiscard]] __device__ std::uint64_t index(const Chunk& chunk) const {
    const Matrices& shape = layout_.tiling.shape;
    const unsigned in_layer = chunk.index * layout_.tiling.chunk_size;
    return rectangle().first + chunk.matrix * shape.stride + in_layer * shape.columns +
           chunk.column;
  }
  [[nodiscard]] __device__ std::uint64_t matrix(unsigned own) const {
    return extent_.first_matrix + own;
  }
  [[nodiscard]] __device__ std::uint64_t column(unsigned own) const {
    return extent_.first_column + own;
  }
  [[nodiscard]] __device__ std::uint64_t position(const Chunk& chunk) const {
    const unsigned in_layer = chunk.index * layout_.tiling.chunk_size;
    return std::uint64_t{extent_.layer} * layout_.layer_size + in_layer;
  }

 private:
  const Layout& layout_;
  TileExtent extent_;
};

}  // namespace warpbook::detail::axis
