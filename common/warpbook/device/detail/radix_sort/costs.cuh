// A rough model of the time that passes and buckets take, fitted on an H200. It only has to rank
// the choices of sample.cuh. Each stage has a cost for each key, and a wait however few there are.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sorting/sizes.cuh"

namespace warpbook::detail::radix_sort {

// Times are in microseconds. Cycles are those that a multiprocessor spends on a row of 32 items.
template <class Key>
class Costs {
 public:
  static constexpr float worst_size = sorting::longest_short_bucket + 1;

  __device__ Costs(std::uint64_t count, int value_bytes, bool is_in_place, int multiprocessors)
      : time_per_cycle_(static_cast<float>(count) / (warp_threads * 1980.0F * multiprocessors)),
        pass_cycles_(6.3F * (sizeof(Key) + value_bytes)),
        is_in_place_(is_in_place) {}

  [[nodiscard]] __device__ float passes(int count) const {
    if (is_in_place_) count += count % 2;
    return count * (pass_wait + pass_cycles_ * time_per_cycle_);
  }

  // To find and sort buckets of this size.
  [[nodiscard]] __device__ float cycles(float size, int digits_left) const {
    if (size <= sorting::longest_short_bucket) return fmaxf(pass_cycles_, 50 + 2 * size);
    if (size > Teams::longest_merged) return (digits_left + 1) * slow_pass * pass_cycles_;
    const float finding = 35 * fminf(1, 256 / size);
    const float per_digit = (Teams::is_wide ? 24 : 20) + 2400 / size;
    const float sorting = fmaxf(pass_cycles_, 0.5F * pass_cycles_ + digits_left * per_digit);
    return finding + sorting + (size > Teams::Big::size ? 2 * pass_cycles_ : 0);
  }

  // Where there is a large bucket, there are likely to be some for each smaller team too.
  [[nodiscard]] __device__ float buckets(float mean_cycles, float largest, int digits_left) const {
    float wait = 5;
    if (largest > sorting::longest_short_bucket) wait += 8 + 2 * digits_left;
    if (largest > Teams::Warp::size) wait += 6 + 4 * digits_left;
    if (largest > Teams::Block::size) wait += 5 + 4 * digits_left;
    if (largest > Teams::Big::size) wait += 15 + 5 * digits_left;
    if (largest > Teams::longest_merged) wait += 10 + 8 * digits_left;
    return wait + mean_cycles * time_per_cycle_;
  }

 private:
  using Teams = sorting::Teams<Key>;
  static constexpr float pass_wait = 6;
  static constexpr float slow_pass = 1.4F;  // Long buckets have medium tiles.

  float time_per_cycle_;
  float pass_cycles_;
  bool is_in_place_;
};

}  // namespace warpbook::detail::radix_sort
