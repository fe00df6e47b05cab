// A block finds the offsets at the two ends of its tile.
//
// Each round of a search is a trip to memory, and the tile's loads wait for the last. Long segments
// of similar lengths lie about where their mean length puts them, so the block looks there first,
// which takes one trip.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/offsets.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

// A whole warp finds the first index from `low` up to `high` that passes the test, or else `high`.
// All later ones should pass too. Each trip to memory probes 32 indices.
template <class Test>
__device__ __forceinline__ std::uint64_t first_passing(std::uint64_t low, std::uint64_t high,
                                                       Test passes) {
  while (low < high) {
    const std::uint64_t step = (high - low + warp_threads - 1) / warp_threads;
    const std::uint64_t probe = low + (own_lane() + 1) * step - 1;
    const unsigned passed = __ballot_sync(whole_warp, probe >= high || passes(probe));
    low += __clz(__brev(passed)) * step;
    high = min(high, low + step - 1);
  }
  return low;
}

// Shorter segments are so many that they stray further from the guess than a block can look.
inline constexpr float max_guessed_segments_per_item = 1.0F / 128;

struct OffsetPair {
  std::uint64_t indices[2];
};

// The key of offset i is offsets[i] + Weight * i. The whole block calls both methods.
template <int Threads, unsigned Weight, class Offset>
class OffsetSearch {
 public:
  // Starts to load the offsets around the tile's `middle`, which is a key less the first key.
  __device__ __forceinline__ OffsetSearch(const OffsetsView<Offset>& offsets, std::uint64_t middle)
      : offsets_(offsets),
        segments_(offsets.segments()),
        guesses_(offsets.segments_per_item() <= max_guessed_segments_per_item) {
    if (!guesses_) return;
    const float rate = offsets.segments_per_item();
    const auto guess = static_cast<std::uint64_t>(
        __fdividef(static_cast<float>(middle) * rate, 1 + Weight * rate));
    const std::uint64_t end = min(guess + Threads / 2, segments_);
    window_ = 1 + end - min(end, std::uint64_t{Threads});
    if (window_ + threadIdx.x <= segments_) seen_ = offsets.raw(window_ + threadIdx.x);
  }

  // For each of two keys, the first index from 1 up whose key is greater, or else segments + 1. It
  // holds a barrier, and `shared` needs another before its next use.
  __device__ __forceinline__ OffsetPair first_past(std::uint64_t low_key, std::uint64_t high_key,
                                                   OffsetPair& shared) const {
    if (guesses_) {
      const std::uint64_t index = window_ + threadIdx.x;
      const std::uint64_t key =
          index <= segments_ ? offsets_.bounded(seen_) + Weight * index : ~std::uint64_t{0};
      const unsigned low = __syncthreads_count(key <= low_key);
      const unsigned high = __syncthreads_count(key <= high_key);
      if ((low > 0 || window_ == 1) && (high < Threads || window_ + Threads > segments_)) {
        return {{window_ + low, window_ + high}};
      }
    }
#pragma unroll 1
    for (unsigned side = own_warp(); side < 2; side += Threads / warp_threads) {
      const std::uint64_t key = side == 0 ? low_key : high_key;
      const std::uint64_t found = detail::first_passing(1, segments_ + 1, [&](std::uint64_t index) {
        return offsets_[index] + Weight * index > key;
      });
      if (own_lane() == 0) shared.indices[side] = found;
    }
    __syncthreads();
    return shared;
  }

 private:
  const OffsetsView<Offset>& offsets_;
  std::uint64_t segments_;
  bool guesses_;
  std::uint64_t window_ = 1;  // The index that thread 0 has loaded.
  Offset seen_ = 0;
};

}  // namespace warpbook::detail
