// Hands each segment that is not short to the stage that suits its length.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sort/long_segments.cuh"
#include "warpbook/detail/sort/tiles.cuh"
#include "warpbook/detail/sort/work_items.cuh"

namespace warpbook::detail::sort {

enum WorkKind : std::uint8_t {
  for_warp,
  for_two_warps,
  for_block,
  for_big_block,
  for_merging,
  work_kinds
};

struct Lists {
  unsigned longest_unlisted;
  WorkList work_items[work_kinds];
  unsigned longest[work_kinds];  // Never decreasing. A kind that is left out repeats the last.
  LongSegments long_segments;

  // A whole warp calls it, each lane with a segment. Shorter ones are ignored.
  __device__ __forceinline__ void add(std::uint64_t begin, std::uint64_t length) const {
    if (!__any_sync(whole_warp, length > longest_unlisted)) return;
    unsigned too_short = longest_unlisted;
#pragma unroll
    for (int kind = 0; kind < work_kinds; ++kind) {
      work_items[kind].add(begin, length > too_short && length <= longest[kind] ? length : 0);
      too_short = longest[kind];
    }
    long_segments.add(begin, length > too_short ? length : 0);
  }
};

}  // namespace warpbook::detail::sort
