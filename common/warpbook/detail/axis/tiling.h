// How the values along an axis are divided among blocks and threads.
//
// The array is seen as matrices, and each column of each is a segment. One of several equal rows is
// a matrix with one column. A thread takes a chunk: consecutive values of one column. A tile is
//   several whole matrices, if they are small;
//   else a strip of one matrix's columns, which is all of them if there are few;
//   and one layer of that strip, if the columns are too long to fit.
//
// The chunks and the layers depend only on the length, the number of columns and the types. So does
// the order in which floats are added.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/segments.h"

namespace warpbook::detail::axis {

struct Matrices {
  std::uint64_t count;
  std::uint64_t length;
  std::uint64_t columns;
  std::uint64_t stride;

  constexpr explicit Matrices(const EqualRows& rows)
      : count(rows.segment_bound()), length(rows.length()), columns(1), stride(rows.stride()) {}

  constexpr explicit Matrices(const Axis& axis)
      : count(axis.outer()),
        length(axis.length()),
        columns(axis.inner()),
        stride(length * columns) {}
};

struct TileLimits {
  unsigned threads;
  // A chunk is an odd number of these, so that the chunks of one column start in different banks.
  unsigned values_per_word;
  unsigned max_chunk;
  unsigned min_chunk;  // A column is cut into no more chunks than it takes to get down to this.
  unsigned strip;      // The columns of a tile, if they are many and long.
  // The same, where the matrix's rows end inside 32-byte sectors, which are slow to share.
  // Up to this many columns are never divided, so that their tiles are contiguous.
  unsigned unaligned_strip;
  unsigned sector;  // In values.
};

// Up to 40 KiB of values to a tile, and a total for each thread, in the 64 KiB of sm_75.
constexpr TileLimits limits_for(std::size_t value_bytes, std::size_t total_bytes) {
  const unsigned threads = total_bytes <= 32 ? 256 : 64;
  const unsigned chunk =
      (std::clamp<unsigned>((threads == 256 ? 144 : 640) / value_bytes, 1, 33) - 1) | 1U;
  const unsigned strip = value_bytes <= 4 ? threads / 4 : value_bytes <= 16 ? threads / 8 : 8;
  return {threads, 1, chunk, chunk, strip, strip, std::max(strip / 8, 1U)};
}

struct Tiling {
  Matrices shape;
  unsigned matrices = 1;  // Of a tile.
  unsigned columns = 1;
  unsigned chunks = 1;  // Of each column of a tile.
  unsigned chunk_size = 1;
  std::uint64_t strips = 1;
  std::uint64_t layers = 1;

  // The shape has a matrix and a column, at least.
  constexpr Tiling(const Matrices& whole, const TileLimits& limits) : shape(whole) {
    const std::uint64_t length = std::max<std::uint64_t>(shape.length, 1);
    const bool is_one_chunk = length <= limits.min_chunk;
    const std::uint64_t whole_columns = is_one_chunk
                                            ? limits.threads * (limits.min_chunk / length)
                                            : limits.threads / ceil_div(length, limits.min_chunk);
    choose_strips(whole_columns, limits);
    if (strips == 1) matrices = std::max<std::uint64_t>(whole_columns / columns, 1);
    if (!is_one_chunk) chunks = limits.threads / (matrices * columns);

    layers = ceil_div(length, std::uint64_t{chunks} * limits.max_chunk);
    chunk_size =
        (ceil_div(length, layers * chunks * limits.values_per_word) | 1U) * limits.values_per_word;
    chunks = std::min<std::uint64_t>(chunks, ceil_div(length, chunk_size));
    layers = ceil_div(length, std::uint64_t{chunks} * chunk_size);
  }

  [[nodiscard]] constexpr std::uint64_t tiles_per_layer() const {
    return ceil_div(shape.count, matrices) * strips;
  }
  [[nodiscard]] constexpr std::uint64_t tiles() const { return tiles_per_layer() * layers; }

 private:
  static constexpr std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) {
    return cuda::ceil_div(a, b);
  }

  constexpr void choose_strips(std::uint64_t whole_columns, const TileLimits& limits) {
    const unsigned strip =
        shape.columns % limits.sector == 0 ? limits.strip : limits.unaligned_strip;
    if (shape.columns <= std::max<std::uint64_t>(whole_columns, limits.unaligned_strip)) {
      columns = shape.columns;
      return;
    }
    // Strips are about equally wide, and start at boundaries of sectors where the matrix does.
    const std::uint64_t step = limits.sector;
    const std::uint64_t widest = std::max<std::uint64_t>(whole_columns / step * step, strip);
    columns = ceil_div(ceil_div(shape.columns, ceil_div(shape.columns, widest)), step) * step;
    strips = ceil_div(shape.columns, columns);
  }
};

}  // namespace warpbook::detail::axis
