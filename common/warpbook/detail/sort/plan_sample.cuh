// Chooses the lowest digit that gets a pass. From the top digit down, it counts the keys of a
// sample that would share a bucket, and asks plan_costs.cuh what sorting such buckets would take.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/key_sample.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/plan_costs.cuh"
#include "warpbook/detail/sort/variation.cuh"

namespace warpbook::detail::sort {

// What the sample shows of one choice of buckets. A key's "others" are the other sampled keys in
// its bucket. A few may be chance, so such small buckets are measured only as a whole.
struct Census {
  static constexpr int min_to_measure = 4;

  unsigned small_keys;
  unsigned small_others;
  unsigned max_others;
  unsigned picoseconds;  // The costs of the keys in the buckets that are not small.

  // The whole warp calls it.
  __device__ __forceinline__ void add(const Census& own) {
    const auto add_up = [](unsigned& total, unsigned each) {
      each = sum_up_to_lane<warp_threads>(each, own_lane());
      if (own_lane() == warp_threads - 1) atomicAdd(&total, each);
    };
    add_up(small_keys, own.small_keys);
    add_up(small_others, own.small_others);
    add_up(picoseconds, own.picoseconds);
    if (own.max_others != 0) atomicMax(&max_others, own.max_others);
  }
};

// The whole block makes each call.
template <class Order>
class Sample {
  using Key = typename Order::Key;

 public:
  __device__ __forceinline__ Sample(const Key* keys, std::uint64_t count, const Order& order)
      : items_per_thread_(count <= 1U << 22U ? 1 : max_samples_per_thread),
        keys_per_sample_(static_cast<float>(count) / size()) {
    const Key first_key = keys[0];
    for_each_item([&](int item) { ordered_[item] = keys[sampled_index(item, count)]; });
    Differences<Key> differences;
    for_each_item([&](int item) {
      ordered_[item] = order.ordered_bits(ordered_[item]) >> order.begin_bit;
      differences.add(ordered_[item], order.ordered_bits(first_key) >> order.begin_bit);
    });
    __shared__ unsigned of_warps[sample_threads / warp_threads];
    digits_ = differences.in_block(of_warps).digits_to_sort();
  }

  [[nodiscard]] __device__ __forceinline__ int best_lowest_digit_index(
      const Costs<Key>& costs) const {
    // Where about half the keys are one value, no choice gains much, and counting them is slow.
    const bool equals_neighbour = ordered_[0] == from_lane(ordered_[0], own_lane() + 1);
    if (__syncthreads_count(equals_neighbour) > sample_threads / 5) return 0;

    constexpr float margin = 0.9F;  // For the model's errors.
    float least_time = margin * costs.time_of_passes(__popc(digits_));
    int best_index = 0;
    float small_size = 0;
    for (int digit_index = Order::max_digits - 1; digit_index > 0; --digit_index) {
      if ((digits_ >> digit_index & 1U) == 0) continue;
      const int left = __popc(digits_ % (1U << digit_index));
      const float pass_time = costs.time_of_passes(__popc(digits_ >> digit_index));
      // A census takes about one digit's latency, which even the smallest buckets must repay.
      const float best_case = pass_time + costs.time_of_buckets(costs.item_cost(1, left), 1, left);
      if (best_case + digit_latency_ns >= least_time) break;

      const Census census = take_census(digit_index, left, costs);
      const float mean_others =
          static_cast<float>(census.small_others) / max(census.small_keys, 1U);
      // One more digit splits a bucket into at most 256, even if the sample has no ties left.
      small_size = fmaxf(small_size / radix, keys_per_sample_ * mean_others);
      float small_cost = costs.item_cost(small_size, left);
      // Beside much larger buckets, a mean hides small ones of every size, the most costly too.
      if (census.max_others > 8 * (mean_others + 1) && small_size > 8) {
        small_cost = fmaxf(small_cost, costs.item_cost(Costs<Key>::worst_size, left));
      }
      const float mean_cost =
          (census.picoseconds / 1000.0F + census.small_keys * small_cost) / size();
      const float largest = fmaxf(small_size, census.max_others * keys_per_sample_);
      const float time = pass_time + costs.time_of_buckets(mean_cost, largest, left);
      if (time < least_time) {
        least_time = time;
        best_index = digit_index;
      }
    }
    return best_index;
  }

 private:
  [[nodiscard]] __device__ float size() const { return items_per_thread_ * sample_threads; }

  template <class Use>
  __device__ __forceinline__ void for_each_item(Use use) const {
#pragma unroll
    for (int item = 0; item < max_samples_per_thread; ++item) {
      if (item < items_per_thread_) use(item);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Census take_census(int digit_index, int digits_left,
                                                              const Costs<Key>& costs) const {
    __shared__ PrefixTable table;
    __shared__ Census of_block;
    unsigned slots[max_samples_per_thread]{};
    table.clear();
    __syncthreads();
    if (threadIdx.x == 0) of_block = {};
    for_each_item(
        [&](int item) { slots[item] = table.add(ordered_[item] >> digit_index * digit_bits); });
    __syncthreads();
    Census own{};
    for_each_item([&](int item) {
      const unsigned others = table.count(slots[item]) - 1;
      if (others < Census::min_to_measure) {
        ++own.small_keys;
        own.small_others += others;
      } else {
        own.max_others = max(own.max_others, others);
        own.picoseconds += 1000 * costs.item_cost(others * keys_per_sample_, digits_left);
      }
    });
    of_block.add(own);
    __syncthreads();
    return of_block;
  }

  int items_per_thread_;
  float keys_per_sample_;
  Key ordered_[max_samples_per_thread]{};
  unsigned digits_;  // Those that the sample needs sorted.
};

}  // namespace warpbook::detail::sort
