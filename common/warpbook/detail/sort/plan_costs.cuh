// A rough model of the time that passes and buckets take. It only has to rank the choices of
// plan_sample.cuh. docs/performance/radix-sort.md says how to measure its constants on another GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sort/tiles.cuh"

namespace warpbook::detail::sort {

// In nanoseconds that one multiprocessor spends on one item, for an H100 or an H200.
inline constexpr float pass_cost_per_byte = 0.11F;  // To read and write it once.
inline constexpr float short_bucket_cost = 0.85F;   // To find its short bucket, and move it there.
inline constexpr float comparison_cost = 0.032F;  // To compare it with one more key of that bucket.
inline constexpr float shared_digit_cost = 0.39F;  // To sort it by one digit in shared memory.

// Scanning a bucket's counters for one digit takes as long as sorting this many more items.
inline constexpr float counter_scan_items = 110;
// What one digit takes in any stage, however few the items.
inline constexpr float digit_latency_ns = 4000;

template <class Key>
class Costs {
 public:
  // The size of bucket that costs most for each item.
  static constexpr float worst_size = longest_short_bucket + 1;

  __device__ Costs(std::uint64_t count, int value_bytes, bool is_in_place, int multiprocessors)
      : items_per_multiprocessor_(static_cast<float>(count) / multiprocessors),
        pass_cost_(pass_cost_per_byte * (sizeof(Key) + value_bytes)),
        is_in_place_(is_in_place) {}

  [[nodiscard]] __device__ float time_of_passes(int count) const {
    if (is_in_place_) count += count % 2;
    return count * (digit_latency_ns + pass_cost_ * items_per_multiprocessor_);
  }

  // The cost of an item in a bucket of this size. No stage is faster than a pass.
  [[nodiscard]] __device__ float item_cost(float size, int digits_left) const {
    if (size <= longest_short_bucket) {
      return fmaxf(pass_cost_, short_bucket_cost + comparison_cost * size);
    }
    // Finding the bucket and counting its digits come on top of its passes.
    if (size > Groups::longest_merged) return (digits_left + 2) * pass_cost_;
    // About half of the loading and storing hides behind the sorting.
    const float sorting =
        digits_left * shared_digit_cost * (1 + counter_scan_items / size) + pass_cost_ / 2;
    const float merging = size > Groups::Big::size ? 2 * pass_cost_ : 0;
    return fmaxf(pass_cost_, sorting) + merging;
  }

  // Where there is a large bucket, each stage for smaller ones is likely to have work too.
  [[nodiscard]] __device__ float time_of_buckets(float mean_item_cost, float largest,
                                                 int digits_left) const {
    constexpr int limits[] = {longest_short_bucket, Groups::Warp::size, Groups::Block::size,
                              Groups::Big::size, Groups::longest_merged};
    int stages = 0;
#pragma unroll
    for (const int limit : limits) stages += largest > limit ? 1 : 0;
    return (1 + stages * digits_left) * digit_latency_ns +
           mean_item_cost * items_per_multiprocessor_;
  }

 private:
  using Groups = ThreadGroups<Key>;

  float items_per_multiprocessor_;
  float pass_cost_;
  bool is_in_place_;
};

}  // namespace warpbook::detail::sort
