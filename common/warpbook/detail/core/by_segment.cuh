// Gives each of a few segments to a warp, or to a block if it is long.
//
// That balances the work less well than tiles do. But it takes one launch, no scratch and no search
// of the offsets, and those are most of the time of a small call.
//
// A Work has take(segment, group), which the whole group calls, and items_per_thread, which is how
// many a thread reads at once.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/any_offsets.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

inline constexpr unsigned segment_warps = 16;
inline constexpr unsigned segment_threads = segment_warps * warp_threads;
// They all run at once on a large GPU. No property of the GPU may change the order of additions.
inline constexpr unsigned max_segment_blocks = 256;
// The most segments that one launch can take.
inline constexpr unsigned max_by_segment = max_segment_blocks * segment_warps;

struct Segment {
  unsigned index;
  unsigned begin;
  unsigned length;
};

struct SegmentGroup {
  bool is_block;

  [[nodiscard]] __device__ unsigned warp() const { return is_block ? own_warp() : 0; }
  [[nodiscard]] __device__ unsigned warps() const { return is_block ? segment_warps : 1; }
};

// A lane's share of the values from `first` on, of which `count` exist. Past those it reads the
// last again, since a test between an iterator's loads would make each wait for the one before.
template <class Iterator, unsigned Size>
__device__ __forceinline__ void load_striped(Iterator first, unsigned count,
                                             ValueOf<Iterator> (&loaded)[Size]) {
#pragma unroll
  for (unsigned item = 0; item < Size; ++item) {
    loaded[item] = detail::value_at(first, min(item * warp_threads + own_lane(), count - 1));
  }
  __syncwarp();  // Keeps the compiler from waiting for one load before it starts the next.
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Long segments are often neighbours, so neighbours go to different blocks.
template <class Work>
__global__ void __launch_bounds__(segment_threads, 2)
    take_each_segment(AnyOffsets offsets, unsigned longest_for_warp, Work work) {
  // Each warp looks at all the block's segments, a lane at each, so that none needs a barrier.
  const unsigned index = own_lane() * gridDim.x + blockIdx.x;
  const bool exists = index < offsets.segments();
  Segment seen{index, 0, 0};
  if (exists) {
    const ItemRange items = offsets.between(index, index + 1);
    seen.begin = items.begin;
    seen.length = max(static_cast<unsigned>(items.end), seen.begin) - seen.begin;
  }
  const unsigned warp = from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  const unsigned are_long = __ballot_sync(whole_warp, seen.length > longest_for_warp);
  unsigned own = __ballot_sync(whole_warp, exists) & ~are_long & 1U << warp;
#pragma unroll 1
  for (unsigned left = are_long; (own | left) != 0;) {
    const SegmentGroup group{own == 0};
    work.take(from_lane(seen, group.is_block ? __ffs(left) - 1 : warp), group);
    if (group.is_block) left &= left - 1;
    own = 0;
  }
}

// For at most max_by_segment segments, with under 2^32 items.
template <class Work, class Segments>
cudaError_t launch_by_segment(const Work& work, const Segments& segments, cudaStream_t stream) {
  const auto count = static_cast<unsigned>(segments.segment_bound());
  const unsigned blocks = std::min(count, max_segment_blocks);
  // A block takes its long segments in turn, so the more it has, the more a warp should take.
  const unsigned rounds = std::min(cuda::ceil_div(count, blocks), 4U);
  Launcher launcher(stream);
  launcher.launch(take_each_segment<Work>, {blocks, segment_threads}, AnyOffsets(segments),
                  rounds * Work::items_per_thread * warp_threads, work);
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
