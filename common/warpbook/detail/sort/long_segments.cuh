// The segments that are sorted by passes over memory, and their tiles. No tile spans two segments.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/tiles.cuh"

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

// The keys that the passes take in a flat sort.
struct WholeArray {
  AnyCount count;
  unsigned most_sorted_elsewhere;  // So few keys are left to sort_chunks.
  unsigned wave;                   // The blocks that run at once.
  int threads;
  int max_items_per_thread;

  [[nodiscard]] __device__ std::uint64_t read() const {
    const std::uint64_t keys = count.read();
    return keys > most_sorted_elsewhere ? keys : 0;
  }

  // Tiles shrink until they fill whole waves.
  [[nodiscard]] __host__ __device__ int tile_size_for(std::uint64_t keys) const {
    const std::uint64_t per_block = cuda::ceil_div<std::uint64_t>(keys, wave);
    const std::uint64_t waves =
        cuda::ceil_div<std::uint64_t>(per_block, threads * max_items_per_thread);
    return threads * items_to_cover(cuda::ceil_div<std::uint64_t>(per_block, waves), threads,
                                    max_items_per_thread);
  }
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
  WholeArray whole_array;

  // Each kernel calls it first. The host could only size the tiles for the bound.
  __device__ __forceinline__ void fit_tiles_to_count() {
    if (is_listed() || !whole_array.count.is_on_device()) return;
    const int size = whole_array.tile_size_for(max(whole_array.read(), std::uint64_t{1}));
    tile_size = from_lane(size, 0);  // So that it is seen to be uniform.
  }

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
