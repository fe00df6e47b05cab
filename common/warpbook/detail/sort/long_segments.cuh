// The segments that are sorted by passes over memory, and their tiles. No tile spans two segments.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"

namespace warpbook::detail::sort {

struct LongSegment {
  std::uint64_t begin;
  std::uint64_t length;
  unsigned first_tile;
};

struct alignas(16) TileExtent {
  std::uint64_t start;
  int size;  // 0 past the last tile.
  unsigned segment : 31;
  unsigned opens_segment : 1;
};

// In scratch, and zeroed.
struct LongTotals {
  unsigned segments;
  unsigned tiles;
  unsigned has_overflowed;  // Only bad offsets can ask for more than the capacity.
};

// Written by one kernel and read by later ones. With no totals, it is one whole array.
struct LongSegments {
  LongTotals* totals;
  LongSegment* segments;
  TileExtent* tiles;
  unsigned long long* counts;  // For each segment, digit index and digit.
  unsigned segment_capacity;
  unsigned tile_capacity;
  int key_digits;
  int tile_size;
  AnyCount whole_array;

  [[nodiscard]] __device__ bool is_listed() const { return totals != nullptr; }

  [[nodiscard]] __device__ unsigned long long* counts_of(unsigned segment, int digit_index) const {
    return counts + (std::uint64_t{segment} * key_digits + digit_index) * radix;
  }

  // A whole warp calls it, each lane with a segment or a length of 0.
  __device__ __forceinline__ void add(std::uint64_t begin, std::uint64_t length) const {
    unsigned number = 0;
    LongSegment own{begin, length, 0};
    bool fits = false;
    if (length != 0) {
      const std::uint64_t needed = cuda::ceil_div<std::uint64_t>(length, tile_size);
      number = atomicAdd(&totals->segments, 1);
      own.first_tile = atomicAdd(&totals->tiles, needed);
      fits = number < segment_capacity && own.first_tile + needed <= tile_capacity;
      if (fits) segments[number] = own;
      if (!fits) atomicOr(&totals->has_overflowed, 1);
    }
    for (unsigned lanes = __ballot_sync(whole_warp, fits); lanes != 0; lanes &= lanes - 1) {
      const unsigned its_number = from_lane(number, __ffs(lanes) - 1);
      const LongSegment its = from_lane(own, __ffs(lanes) - 1);
      for (int i = own_lane(); i < key_digits * radix; i += warp_threads) {
        counts_of(its_number, 0)[i] = 0;
      }
      for (std::uint64_t i = own_lane(); i * tile_size < its.length; i += warp_threads) {
        tiles[its.first_tile + i] = extent_in(its, its_number, i);
      }
    }
  }

  [[nodiscard]] __device__ unsigned tile_count() const {
    if (!is_listed()) return cuda::ceil_div<std::uint64_t>(whole_array.read(), tile_size);
    return totals->has_overflowed != 0 ? 0 : totals->tiles;
  }

  [[nodiscard]] __device__ LongSegment segment(unsigned number) const {
    return is_listed() ? segments[number] : LongSegment{0, whole_array.read(), 0};
  }

  [[nodiscard]] __device__ TileExtent tile(unsigned number) const {
    return is_listed() ? tiles[number] : extent_in(segment(0), 0, number);
  }

 private:
  [[nodiscard]] __device__ TileExtent extent_in(const LongSegment& its, unsigned number,
                                                std::uint64_t index) const {
    const std::uint64_t offset = index * tile_size;
    const int size = min(its.length - offset, static_cast<std::uint64_t>(tile_size));
    return {its.begin + offset, size, number, index == 0};
  }
};

}  // namespace warpbook::detail::sort
