// Some lanes of a warp sort the numbers in their registers, with Batcher's bitonic network. The
// first of those lanes ends with the least numbers, in order.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

// The whole warp calls each method.
template <class Word, int PerLane>
class SortingNetwork {
 public:
  static constexpr int per_lane = PerLane;
  static constexpr int size = per_lane * warp_threads;

  // Each `sharing` lanes, a power of two, sort their numbers together.
  __device__ __forceinline__ explicit SortingNetwork(const Word (&words)[per_lane],
                                                     int sharing = warp_threads) {
#pragma unroll
    for (int i = 0; i < per_lane; ++i) words_[i] = words[i];
#pragma unroll
    for (int width = 2; width <= per_lane; width *= 2) {
      order_within_lane(width - 1);  // Each meets its mirror image.
      merge_within_lane(width / 4);
    }
#pragma unroll
    for (int lanes = 2; lanes <= warp_threads; lanes *= 2) {
      if (lanes > sharing) break;
      order_across_lanes(lanes - 1, per_lane - 1, lanes / 2);
#pragma unroll
      for (int step = lanes / 4; step > 0; step /= 2) order_across_lanes(step, 0, step);
      merge_within_lane(per_lane / 2);
    }
  }

  __device__ __forceinline__ Word operator[](int i) const { return words_[i]; }

  // How many are at most this lane's `word`, by a binary search of the whole warp.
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

  __device__ __forceinline__ void merge_within_lane(int first_step) {
#pragma unroll
    for (int step = per_lane / 2; step > 0; step /= 2) {
      if (step <= first_step) order_within_lane(step);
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

}  // namespace warpbook::detail
