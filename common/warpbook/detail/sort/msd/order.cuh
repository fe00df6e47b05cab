// The order of 32-bit keys, as a mapping that can be undone. So the stages may drop the bits that a
// key's position implies, and make the key anew at the end.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/key_order.cuh"

namespace warpbook::detail::sort::msd {

inline constexpr unsigned nans_of_each_sign = 0x7FFFFF;

class ReversibleOrder {
 public:
  // `order` covers all 32 bits.
  template <class Float>
  explicit ReversibleOrder(const KeyOrder<unsigned, Float>& order) : flip_(order.flip) {
    if constexpr (!std::is_void_v<Float>) {
      // NaNs with the sign bit would come first. Subtracting their number wraps them to the end.
      magnitude_ = ~0U >> 1U;
      flip_ ^= ~magnitude_;
      offset_ = order.flip == 0 ? 0 - nans_of_each_sign : nans_of_each_sign;
      first_nan_ = order.flip == 0 ? 0 - (2 * nans_of_each_sign) : 0;
    }
  }

  [[nodiscard]] __device__ bool is_of_floats() const { return magnitude_ != 0; }

  // Its ordered bits. Those of all the other NaNs follow.
  [[nodiscard]] __device__ unsigned first_nan() const { return first_nan_; }

  [[nodiscard]] __device__ unsigned ordered_bits(unsigned key) const {
    return (mirror_if_negative(key) ^ flip_) + offset_;
  }

  [[nodiscard]] __device__ unsigned key_of(unsigned bits) const {
    return mirror_if_negative((bits - offset_) ^ flip_);
  }

 private:
  [[nodiscard]] __device__ unsigned mirror_if_negative(unsigned bits) const {
    return bits ^ (sign_mask<float>(bits) & magnitude_);
  }

  unsigned flip_;
  unsigned magnitude_ = 0;
  unsigned offset_ = 0;
  unsigned first_nan_ = 0;
};

// Notices floats that are equal and yet differ in their bits: -0 and +0, or two kinds of NaN. Only
// a stable sort orders those rightly. It keeps maxima, so it starts as all zero bytes.
class DistinctTies {
 public:
  __device__ __forceinline__ void add(unsigned key, const ReversibleOrder& order) {
    const unsigned nan_index = order.ordered_bits(key) - order.first_nan();
    // The greatest of each tells of a +0, a -0, the least NaN and the greatest NaN.
    const unsigned own[] = {~key, ~key ^ 0x80000000U, ~nan_index, nan_index - nans};
#pragma unroll
    for (int i = 0; i < kinds; ++i) maxima_[i] = max(maxima_[i], own[i]);
  }

  __device__ __forceinline__ void add_atomically(const DistinctTies& other) {
#pragma unroll
    for (int i = 0; i < kinds; ++i) atomicMax(&maxima_[i], other.maxima_[i]);
  }

  [[nodiscard]] __device__ bool exist() const {
    const bool has_both_zeros = (maxima_[0] & maxima_[1]) == ~0U;
    const unsigned least_nan = ~maxima_[2];
    const unsigned greatest_nan = maxima_[3] + nans;
    return has_both_zeros || (least_nan < nans && least_nan != greatest_nan);
  }

 private:
  static constexpr unsigned nans = 2 * nans_of_each_sign;
  static constexpr int kinds = 4;
  unsigned maxima_[kinds];
};

}  // namespace warpbook::detail::sort::msd
