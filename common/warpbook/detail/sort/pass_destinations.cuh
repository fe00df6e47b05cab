// Where a tile's bin of each digit goes: to the start of that digit in the segment, and then past
// the bins of the segment's earlier tiles. Threads 0 to 255 make each call, for the digit of their
// number.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sort/digit_starts.cuh"
#include "warpbook/detail/sort/long_segments.cuh"
#include "warpbook/detail/sort/pass_batch_sums.cuh"
#include "warpbook/detail/sort/pass_look_back.cuh"

namespace warpbook::detail::sort {

struct HeldTile {
  TileExtent extent;
  unsigned number;
};

class Destinations {
 public:
  __device__ Destinations(const LongSegments& segments, std::uint64_t* words, int pass,
                          DigitStarts& starts)
      : look_back_(words, pass),
        batch_sums_(words, segments.tile_count(), pass),
        starts_(starts),
        has_few_tiles_(!segments.is_listed() && segments.tile_count() <= BatchSums::max_tiles) {}

  [[nodiscard]] __device__ bool has_few_tiles() const { return has_few_tiles_; }

  // A barrier must come between this and post().
  __device__ __forceinline__ void prepare(const HeldTile& tile, const LongSegments& segments,
                                          int digit_index) const {
    if (has_few_tiles_ || tile.extent.opens_segment) {
      starts_.scan(segments.counts_of(tile.extent.segment, digit_index));
    }
  }

  // Tells the later tiles how large this one's bin is.
  __device__ __forceinline__ void post(const HeldTile& tile, int count) const {
    const int digit = threadIdx.x;
    if (has_few_tiles_) {
      batch_sums_.post_count(tile.number, digit, count);
    } else if (tile.extent.opens_segment) {
      look_back_.post_end(tile.number, digit, tile.extent.start + starts_.of(digit) + count);
    } else {
      look_back_.post_count(tile.number, digit, count);
    }
  }

  // Waits for the earlier tiles to post.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t find(const HeldTile& tile,
                                                              int count) const {
    const int digit = threadIdx.x;
    if (has_few_tiles_) return starts_.of(digit) + batch_sums_.count_before(tile.number, digit);
    if (tile.extent.opens_segment) return tile.extent.start + starts_.of(digit);
    return look_back_.find_start(tile.number, digit, count);
  }

 private:
  DigitLookBack look_back_;
  BatchSums batch_sums_;
  DigitStarts& starts_;
  bool has_few_tiles_;
};

}  // namespace warpbook::detail::sort
