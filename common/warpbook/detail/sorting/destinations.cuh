// Where a tile's run of each digit goes: to the start of that digit in the segment, and then past
// the runs of the segment's earlier tiles. Threads 0 to 255 make each call, for the digit of their
// number.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sorting/digit_starts.cuh"
#include "warpbook/detail/sorting/group_sums.cuh"
#include "warpbook/detail/sorting/long_segments.cuh"
#include "warpbook/detail/sorting/look_back.cuh"

namespace warpbook::detail::sorting {

struct HeldTile {
  TileSpan span;
  unsigned number;
};

class Destinations {
 public:
  __device__ Destinations(const LongSegments& segments, std::uint64_t* words, int step,
                          DigitStarts& starts)
      : look_back_(words, step),
        group_sums_(words, segments.tile_count(), step),
        starts_(starts),
        has_few_tiles_(!segments.is_listed() && segments.tile_room <= GroupSums::most_tiles) {}

  [[nodiscard]] __device__ bool has_few_tiles() const { return has_few_tiles_; }

  // A barrier must come between this and post().
  __device__ __forceinline__ void prepare(const HeldTile& tile, const LongSegments& segments,
                                          int place) const {
    if (has_few_tiles_ || tile.span.opens_segment) {
      starts_.scan(segments.counts_of(tile.span.segment, place));
    }
  }

  // Tells the later tiles how long this one's run is.
  __device__ __forceinline__ void post(const HeldTile& tile, int count) const {
    const int digit = threadIdx.x;
    if (has_few_tiles_) {
      group_sums_.post_count(tile.number, digit, count);
    } else if (tile.span.opens_segment) {
      look_back_.post_end(tile.number, digit, tile.span.start + starts_.of(digit) + count);
    } else {
      look_back_.post_count(tile.number, digit, count);
    }
  }

  // Waits for the earlier tiles to post.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t find(const HeldTile& tile,
                                                              int count) const {
    const int digit = threadIdx.x;
    if (has_few_tiles_) return starts_.of(digit) + group_sums_.count_before(tile.number, digit);
    if (tile.span.opens_segment) return tile.span.start + starts_.of(digit);
    return look_back_.find_start(tile.number, digit, count);
  }

 private:
  LookBack look_back_;
  GroupSums group_sums_;
  DigitStarts& starts_;
  bool has_few_tiles_;
};

}  // namespace warpbook::detail::sorting
