// Chooses the lowest digit that gets a pass. From the top digit down, it counts the keys of a
// sample that would share a bucket, and asks costs.cuh what sorting such buckets would take.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/sorting/variation.cuh"
#include "warpbook/detail/warp.cuh"
#include "warpbook/device/detail/radix_sort/costs.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int sample_threads = 1024;
inline constexpr int most_sample_rows = 4;

// Counts how often each prefix is in the sample. A slot holds 19 bits of a hash, and a count.
class PrefixTable {
 public:
  static constexpr int slot_bits = 13;

  __device__ void clear() {
    for (int i = threadIdx.x; i < slots; i += sample_threads) slots_[i] = 0;
  }

  // Returns the prefix's slot.
  __device__ unsigned add(std::uint64_t prefix) {
    const std::uint64_t hash = mix(prefix);
    const unsigned mark = (static_cast<unsigned>(hash) | 1U) << slot_bits;
    for (unsigned slot = hash >> (64 - slot_bits);; slot = (slot + 1) % slots) {
      const unsigned seen = atomicCAS(&slots_[slot], 0, mark);
      if (seen != 0 && (seen ^ mark) >= slots) continue;
      atomicAdd(&slots_[slot], 1);
      return slot;
    }
  }

  [[nodiscard]] __device__ int count(unsigned slot) const { return slots_[slot] % slots; }

  // Multiplying by 2^64 over the golden ratio, twice, spreads numbers that follow a pattern.
  __device__ static std::uint64_t mix(std::uint64_t number) {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    number *= golden;
    number = (number ^ number >> 32U) * golden;
    return number ^ number >> 32U;
  }

 private:
  static constexpr int slots = 1 << slot_bits;
  static_assert(slots >= 2 * most_sample_rows * sample_threads);
  unsigned slots_[slots];
};

// What the sample shows of one choice of buckets. A key's "others" are the other sampled keys in
// its bucket. A few may be chance, so such small buckets are measured only as a whole.
struct Census {
  static constexpr int fewest_to_measure = 4;

  unsigned small_keys;
  unsigned small_others;
  unsigned most_others;
  unsigned cycles;  // Summed over the keys in the buckets that are not small.

  // The whole warp calls it.
  __device__ __forceinline__ void add(const Census& own) {
    const auto add_up = [](unsigned& total, unsigned each) {
      each = sum_up_to_lane<warp_threads>(each, own_lane());
      if (own_lane() == warp_threads - 1) atomicAdd(&total, each);
    };
    add_up(small_keys, own.small_keys);
    add_up(small_others, own.small_others);
    add_up(cycles, own.cycles);
    if (own.most_others != 0) atomicMax(&most_others, own.most_others);
  }
};

// The whole block makes each call.
template <class Order>
class Sample {
  using Key = typename Order::Key;

 public:
  // Any two keys are as likely to be drawn as any others, so ties between neighbours show too.
  __device__ __forceinline__ Sample(const Key* keys, std::uint64_t count, const Order& order)
      : rows_(count <= 1U << 22U ? 1 : most_sample_rows),
        keys_per_sample_(static_cast<float>(count) / size()) {
    const Key first_key = keys[0];
    for_each_row([&](int row) {
      fields_[row] = keys[__umul64hi(PrefixTable::mix(row * sample_threads + threadIdx.x), count)];
    });
    sorting::Differences<Key> differences;
    for_each_row([&](int row) {
      fields_[row] = order.field(fields_[row]) >> order.begin_bit;
      differences.add(fields_[row], order.field(first_key) >> order.begin_bit);
    });
    __shared__ unsigned of_warps[sample_threads / warp_threads];
    places_ = differences.in_block(of_warps).places_to_sort();
  }

  [[nodiscard]] __device__ __forceinline__ int best_lowest_place(const Costs<Key>& costs) const {
    // Where about half the keys are one value, no choice gains much, and counting them is slow.
    const bool equals_neighbour = fields_[0] == from_lane(fields_[0], own_lane() + 1);
    if (__syncthreads_count(equals_neighbour) > sample_threads / 5) return 0;

    float least_time = 0.9F * costs.passes(__popc(places_));  // A margin for the model's errors.
    int best_place = 0;
    float small_size = 0;
    for (int place = Order::max_places - 1; place > 0; --place) {
      if ((places_ >> place & 1U) == 0) continue;
      const int left = __popc(places_ % (1U << place));
      const float pass_time = costs.passes(__popc(places_ >> place));
      if (pass_time + costs.buckets(costs.cycles(1, left), 1, left) >= least_time) break;

      const Census census = take_census(place, left, costs);
      const float mean_others =
          static_cast<float>(census.small_others) / max(census.small_keys, 1U);
      // One more digit cuts a bucket into at most 256, even if the sample has no ties left.
      small_size = fmaxf(small_size / digits, keys_per_sample_ * mean_others);
      float small_cycles = costs.cycles(small_size, left);
      // Beside much larger buckets, a mean hides small ones of every size, the most costly too.
      if (census.most_others > 8 * (mean_others + 1) && small_size > 8) {
        small_cycles = fmaxf(small_cycles, costs.cycles(Costs<Key>::worst_size, left));
      }
      const float cycles = (census.cycles + census.small_keys * small_cycles) / size();
      const float largest = fmaxf(small_size, census.most_others * keys_per_sample_);
      const float time = pass_time + costs.buckets(cycles, largest, left);
      if (time < least_time) {
        least_time = time;
        best_place = place;
      }
    }
    return best_place;
  }

 private:
  [[nodiscard]] __device__ float size() const { return rows_ * sample_threads; }

  template <class Use>
  __device__ __forceinline__ void for_each_row(Use use) const {
#pragma unroll
    for (int row = 0; row < most_sample_rows; ++row) {
      if (row < rows_) use(row);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Census take_census(int place, int digits_left,
                                                              const Costs<Key>& costs) const {
    __shared__ PrefixTable table;
    __shared__ Census of_block;
    unsigned slots[most_sample_rows]{};
    table.clear();
    __syncthreads();
    if (threadIdx.x == 0) of_block = {};
    for_each_row([&](int row) { slots[row] = table.add(fields_[row] >> place * digit_bits); });
    __syncthreads();
    Census own{};
    for_each_row([&](int row) {
      const unsigned others = table.count(slots[row]) - 1;
      if (others < Census::fewest_to_measure) {
        ++own.small_keys;
        own.small_others += others;
      } else {
        own.most_others = max(own.most_others, others);
        own.cycles += costs.cycles(others * keys_per_sample_, digits_left);
      }
    });
    of_block.add(own);
    __syncthreads();
    return of_block;
  }

  int rows_;
  float keys_per_sample_;
  Key fields_[most_sample_rows]{};
  unsigned places_;  // Those that the sample needs sorted.
};

}  // namespace warpbook::detail::radix_sort
