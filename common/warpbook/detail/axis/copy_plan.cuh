// Shares a rectangle of values among a block's threads, as aligned packs and single values.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/divisor.cuh"

namespace warpbook::detail::axis {

struct Rectangle {
  std::uint64_t first;
  unsigned width;
  unsigned height;
  std::uint64_t pitch;
  unsigned shared_pitch;  // Equal to the pitch, modulo the size of a pack.
};

struct Place {
  std::uint64_t offset;  // From the rectangle's first value.
  unsigned slot;

  __device__ Place operator+(const Place& other) const {
    return {offset + other.offset, slot + other.slot};
  }
  __device__ Place operator+(unsigned values) const { return {offset + values, slot + values}; }
  __device__ Place operator*(unsigned times) const { return {offset * times, slot * times}; }
};

// A thread's share of a rectangle: `count` places that are evenly spaced.
struct Walk {
  Place first;
  Place step;
  unsigned count;
  unsigned position;  // Of the first in its row.

  // Calls read(place) for Batch places before write(place, value) for any, so that the reads are in
  // flight together. A test between an iterator's reads would make each wait for the one before, so
  // the last place is read again instead. Each place is first given to `moved`.
  template <int Batch, class T, class Read, class Write, class Moved>
  __device__ __forceinline__ void in_batches(Read read, Write write, Moved moved) const {
    Place to = first;
#pragma unroll 1
    for (int left = count; left > 0; left -= Batch) {
      T values[Batch];
      Place from = to;
#pragma unroll
      for (int i = 0; i < Batch; ++i) {
        values[i] = read(moved(from));
        if (i + 1 < left) from = from + step;
      }
#pragma unroll
      for (int i = 0; i < Batch; ++i, to = to + step) {
        if (i < left) write(moved(to), values[i]);
      }
    }
  }
};

// Divides each row into the same number of packs of Size, and the single values around them. The
// packs begin and end at multiples of Boundary values in memory.
template <unsigned Threads, unsigned Size, unsigned Boundary = Size>
class CopyPlan {
 public:
  __device__ __forceinline__ CopyPlan(const Rectangle& rectangle, unsigned shift)
      : rectangle_(rectangle), shift_(shift) {
    const bool are_alike = rectangle.height == 1 || rectangle.pitch % Boundary == 0;
    const unsigned max_head = min(are_alike ? head(0) : Boundary - 1, rectangle.width);
    packed_ = Size == 1 ? 0 : (rectangle.width - max_head) / Boundary * Boundary;
  }

  template <class Copy>
  __device__ __forceinline__ void for_each_pack(Copy copy) const {
    for_each_walk<Size>(packed_, [&](Walk walk) {
      const bool are_alike = walk.step.offset % Boundary == 0;
      if (are_alike) {
        walk.first = walk.first + head(walk.first.offset - walk.position);
#pragma unroll 3
        for (; walk.count > 0; --walk.count, walk.first = walk.first + walk.step) copy(walk.first);
      }
#pragma unroll 1
      for (; walk.count > 0; --walk.count, walk.first = walk.first + walk.step) {
        copy(walk.first + head(walk.first.offset - walk.position));
      }
    });
  }

  // These two are for copies through registers.
  template <int Batch, class T, class Read, class Write>
  __device__ __forceinline__ void for_each_pack(Read read, Write write) const {
    for_each_walk<Size>(packed_, [&](const Walk& walk) {
      walk.in_batches<Batch, T>(read, write, [&](const Place& place) {
        return place + head(place.offset - walk.position);
      });
    });
  }

  template <int Batch, class T, class Read, class Write>
  __device__ __forceinline__ void for_each_single(Read read, Write write) const {
    for_each_walk<1>(rectangle_.width - packed_, [&](const Walk& walk) {
      walk.in_batches<Batch, T>(read, write, [&](const Place& place) {
        const bool is_tail = Size > 1 && walk.position >= head(place.offset - walk.position);
        return is_tail ? place + packed_ : place;
      });
    });
  }

  // How many values come before the first boundary, in the row at this offset.
  [[nodiscard]] __device__ unsigned head(unsigned row_offset) const {
    return -(shift_ + row_offset) % Boundary;
  }

 private:
  // Shares out the first `width` values of each row, Each at a time. A thread walks down the rows,
  // or along them if they are few and long.
  template <unsigned Each, class Use>
  __device__ __forceinline__ void for_each_walk(unsigned width, Use use) const {
    const unsigned per_row = width / Each;
    const unsigned height = rectangle_.height;
    if (per_row == 0) return;
    const Place down{rectangle_.pitch, rectangle_.shared_pitch};
    const bool goes_along = height == 1 || per_row > height * Threads;
    unsigned row = 0;
    unsigned own = threadIdx.x;
    unsigned rows_at_once = 1;
    unsigned count = height;
    if (goes_along) {
      count = (per_row + Threads - 1 - own) / Threads;
    } else if (2 * per_row <= Threads) {
      const Divisor by_row(per_row);
      rows_at_once = by_row.divide(Threads).quotient;
      row = by_row.divide(own).quotient;
      own -= row * per_row;
      count = row < rows_at_once ? (height + rows_at_once - 1 - row) / rows_at_once : 0;
    }
    const Place step = goes_along ? Place{} + Threads * Each : down * rows_at_once;
#pragma unroll 1
    for (; own < per_row && row < height; goes_along ? ++row : own += Threads) {
      use(Walk{down * row + own * Each, step, count, own * Each});
    }
  }

  Rectangle rectangle_;
  unsigned shift_;
  unsigned packed_;  // Values in each row.
};

}  // namespace warpbook::detail::axis
