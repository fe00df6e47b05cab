// A warp sorts up to 128 numbers in its registers, with Batcher's bitonic network. Lane l ends with
// those of ranks 4l to 4l + 3.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::sort {

// The whole warp calls each method.
template <class Word>
class SortingNetwork {
 public:
  static constexpr int per_lane = 4;
  static constexpr int size = per_lane * warp_threads;

  __device__ __forceinline__ explicit SortingNetwork(const Word (&words)[per_lane])
      : words_{words[0], words[1], words[2], words[3]} {
    order_within_lane(1);
    order_within_lane(3);
    order_within_lane(1);
#pragma unroll
    for (int lanes = 2; lanes <= warp_threads; lanes *= 2) {
      order_across_lanes(lanes - 1, per_lane - 1, lanes / 2);  // Each meets its mirror image.
#pragma unroll
      for (int step = lanes / 4; step > 0; step /= 2) order_across_lanes(step, 0, step);
      order_within_lane(2);
      order_within_lane(1);
    }
  }

  // How many are at most this lane's `word`, by a binary search of the lanes.
  [[nodiscard]] __device__ __forceinline__ int count_up_to(Word word) const {
    int lane = 0;
#pragma unroll
    for (int step = warp_threads / 2; step > 0; step /= 2) {
      if (from_lane(words_[per_lane - 1], lane + step - 1) <= word) lane += step;
    }
    int count = lane * per_lane;
#pragma unroll
    for (const Word other : words_) count += from_lane(other, lane) <= word ? 1 : 0;
    return count;
  }

 private:
  // Word i meets word i ^ flip.
  __device__ __forceinline__ void order_within_lane(int flip) {
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      if (i > (i ^ flip)) continue;
      const Word least = min(words_[i], words_[i ^ flip]);
      words_[i ^ flip] = max(words_[i], words_[i ^ flip]);
      words_[i] = least;
    }
  }

  __device__ __forceinline__ void order_across_lanes(int lane_flip, int flip, int upper_bit) {
    Word others[per_lane];
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      others[i] = __shfl_xor_sync(whole_warp, words_[i ^ flip], lane_flip);
    }
    const bool is_upper = (own_lane() & upper_bit) != 0;
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      words_[i] = is_upper ? max(words_[i], others[i]) : min(words_[i], others[i]);
    }
  }

  Word words_[per_lane];
};

}  // namespace warpbook::detail::sort
