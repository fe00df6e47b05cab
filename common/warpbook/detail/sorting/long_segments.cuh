// The segments that are sorted by passes over memory, and their tiles. No tile spans two segments.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::sorting {

struct LongSegment {
  std::uint64_t begin;
  std::uint64_t length;
  unsigned first_tile;
};

struct alignas(16) TileSpan {
  std::uint64_t start;
  int size;  // 0 past the last tile.
  unsigned segment : 31;
  unsigned opens_segment : 1;
};

// In scratch, and zeroed.
struct LongTotals {
  unsigned segments;
  unsigned tiles;
  unsigned has_overflowed;  // Only bad offsets can ask for more than there is room for.
};

// Written by one kernel and read by later ones. With no totals, it is one whole array.
struct LongSegments {
  LongTotals* totals;
  LongSegment* segments;
  TileSpan* tiles;
  unsigned long long* counts;  // For each segment, place and digit.
  unsigned segment_room;
  unsigned tile_room;
  int places;
  int tile_size;
  ItemCount whole_array;

  [[nodiscard]] __device__ bool is_listed() const { return totals != nullptr; }

  [[nodiscard]] __device__ unsigned long long* counts_of(unsigned segment, int place) const {
    return counts + (std::uint64_t{segment} * places + place) * digits;
  }

  // A whole warp calls it, each lane with a segment or a length of 0.
  __device__ __forceinline__ void add(std::uint64_t begin, std::uint64_t length) const {
    unsigned number = 0;
    LongSegment own{begin, length, 0};
    bool fits = false;
    if (length != 0) {
      const std::uint64_t needed = divide_up(length, tile_size);
      number = atomicAdd(&totals->segments, 1);
      own.first_tile = atomicAdd(&totals->tiles, needed);
      fits = number < segment_room && own.first_tile + needed <= tile_room;
      if (fits) segments[number] = own;
      if (!fits) atomicOr(&totals->has_overflowed, 1);
    }
    for (unsigned lanes = __ballot_sync(whole_warp, fits); lanes != 0; lanes &= lanes - 1) {
      const unsigned its_number = from_lane(number, __ffs(lanes) - 1);
      const LongSegment its = from_lane(own, __ffs(lanes) - 1);
      for (int i = own_lane(); i < places * digits; i += warp_threads) {
        counts_of(its_number, 0)[i] = 0;
      }
      for (std::uint64_t i = own_lane(); i * tile_size < its.length; i += warp_threads) {
        tiles[its.first_tile + i] = span_in(its, its_number, i);
      }
    }
  }

  [[nodiscard]] __device__ unsigned tile_count() const {
    if (!is_listed()) return divide_up(whole_array.read(), tile_size);
    return totals->has_overflowed != 0 ? 0 : totals->tiles;
  }

  [[nodiscard]] __device__ LongSegment segment(unsigned number) const {
    return is_listed() ? segments[number] : LongSegment{0, whole_array.read(), 0};
  }

  [[nodiscard]] __device__ TileSpan tile(unsigned number) const {
    return is_listed() ? tiles[number] : span_in(segment(0), 0, number);
  }

 private:
  [[nodiscard]] __device__ TileSpan span_in(const LongSegment& its, unsigned number,
                                            std::uint64_t index) const {
    const std::uint64_t offset = index * tile_size;
    const int size = min(its.length - offset, static_cast<std::uint64_t>(tile_size));
    return {its.begin + offset, size, number, index == 0};
  }
};

}  // namespace warpbook::detail::sorting
