// Hands each segment that is not short to the stage that suits its length.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sorting/long_segments.cuh"
#include "warpbook/detail/sorting/pieces.cuh"
#include "warpbook/detail/sorting/sizes.cuh"

namespace warpbook::detail::sorting {

enum PieceKind : std::uint8_t {
  for_warp,
  for_two_warps,
  for_block,
  for_big_team,
  for_merging,
  piece_kinds
};

struct Lists {
  unsigned longest_short;
  PieceList pieces[piece_kinds];
  unsigned longest[piece_kinds];  // Never decreasing. A kind that is left out repeats the last.
  LongSegments long_segments;

  // A whole warp calls it, each lane with a segment. Short ones are ignored.
  __device__ __forceinline__ void add(std::uint64_t begin, std::uint64_t length) const {
    if (!__any_sync(whole_warp, length > longest_short)) return;
    unsigned too_short = longest_short;
#pragma unroll
    for (int kind = 0; kind < piece_kinds; ++kind) {
      pieces[kind].add(begin, length > too_short && length <= longest[kind] ? length : 0);
      too_short = longest[kind];
    }
    long_segments.add(begin, length > too_short ? length : 0);
  }
};

}  // namespace warpbook::detail::sorting
