// Large inputs, first launch: zeroes the counters, and chooses how many digits to pass over.
//
// After passes over only the top digits, the keys that share those lie together, in a bucket.
// Sorting each bucket as a segment often costs far less than the other passes would. A sample of
// the keys tells how large the buckets would be. It affects only the speed, and a wrong guess costs
// little, since buckets of any size are sorted and no pass is made twice.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/scratch.cuh"
#include "warpbook/detail/sorting/steps.cuh"
#include "warpbook/device/detail/radix_sort/costs.cuh"

namespace warpbook::detail::radix_sort {

// The start of the scratch.
template <class Key>
struct Plan {
  sorting::Progress progress;
  sorting::ListCounters buckets;
  unsigned long long counts[sizeof(Key)][digits];
};

// For narrower items, a pass costs about as much as a digit sorted in shared memory.
template <class Key, class Value>
inline constexpr bool can_leave_buckets =
    sizeof(Key) >= 4 && sizeof(Key) + sorting::bytes_of<Value> >= 8;

inline constexpr int place_by_sample = -1;
inline constexpr int plan_threads = 1024;
inline constexpr int most_sample_rows = 4;

// Counts how often each prefix is in the sample. A slot holds 19 bits of a hash, and a count.
class PrefixTable {
 public:
  static constexpr int slot_bits = 13;

  __device__ void clear() {
    for (int i = threadIdx.x; i < slots; i += plan_threads) slots_[i] = 0;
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
  static_assert(slots >= 2 * most_sample_rows * plan_threads);
  unsigned slots_[slots];
};

// What the sample shows of one choice of buckets.
struct Census {
  static constexpr int fewest_to_measure = 4;  // Others in a key's bucket. Fewer are often chance.

  unsigned small_keys;  // Those whose buckets can be measured only together.
  unsigned small_others;
  unsigned most_others;
  unsigned cycles;  // To sort the remaining keys' buckets, summed over those keys.
};

__device__ __forceinline__ void add_from_warp(unsigned& total, unsigned each) {
  each = sum_up_to_lane<warp_threads>(each, own_lane());
  if (own_lane() == warp_threads - 1) atomicAdd(&total, each);
}

// The whole block calls it.
template <class Order, class Key = typename Order::Key>
__device__ __forceinline__ int choose_lowest_place(const Key* keys, std::uint64_t count,
                                                   const Order& order, const Costs<Key>& costs) {
  using Word = typename Order::Word;
  __shared__ PrefixTable table;
  __shared__ Census censuses[Order::max_places];
  if (threadIdx.x < Order::max_places) censuses[threadIdx.x] = {};

  // Any two keys are as likely to be drawn as any others, so ties between neighbours show too.
  const int rows = count <= 1U << 22U ? 1 : most_sample_rows;
  const auto for_each_sample = [&](auto use) {
#pragma unroll
    for (int row = 0; row < most_sample_rows; ++row) {
      if (row < rows) use(row);
    }
  };
  const Word first_key = keys[0];
  Word fields[most_sample_rows];
  for_each_sample([&](int row) {
    fields[row] = keys[__umul64hi(PrefixTable::mix(row * plan_threads + threadIdx.x), count)];
  });
  sorting::Differences<Word> differences;
  for_each_sample([&](int row) {
    fields[row] = order.field(fields[row]) >> order.begin_bit;
    differences.add(fields[row], order.field(first_key) >> order.begin_bit);
  });
  __shared__ unsigned of_warps[plan_threads / warp_threads];
  const unsigned places = differences.in_block(of_warps).places_to_sort();

  // Where about half the keys are one value, no choice gains much, and counting them is slow.
  if (__syncthreads_count(fields[0] == from_lane(fields[0], own_lane() + 1)) > plan_threads / 5)
    return 0;

  const float samples = rows * plan_threads;
  const float keys_per_sample = static_cast<float>(count) / samples;
  float least_time = 0.9F * costs.passes(__popc(places));  // A margin for the model's errors.
  int best_place = 0;
  float small_size = 0;
  for (int place = order.places - 1; place > 0; --place) {
    if ((places >> place & 1U) == 0) continue;
    const int digits_left = __popc(places % (1U << place));
    const float pass_time = costs.passes(__popc(places >> place));
    if (pass_time + costs.buckets(costs.cycles(1, digits_left), 1, digits_left) >= least_time)
      break;

    unsigned slots[most_sample_rows];
    table.clear();
    __syncthreads();
    for_each_sample([&](int row) { slots[row] = table.add(fields[row] >> place * digit_bits); });
    __syncthreads();
    Census own{};
    for_each_sample([&](int row) {
      const unsigned others = table.count(slots[row]) - 1;
      if (others < Census::fewest_to_measure) {
        ++own.small_keys;
        own.small_others += others;
      } else {
        own.most_others = max(own.most_others, others);
        own.cycles += costs.cycles(others * keys_per_sample, digits_left);
      }
    });
    Census& census = censuses[place];
    add_from_warp(census.small_keys, own.small_keys);
    add_from_warp(census.small_others, own.small_others);
    add_from_warp(census.cycles, own.cycles);
    if (own.most_others != 0) atomicMax(&census.most_others, own.most_others);
    __syncthreads();

    const float mean_others = static_cast<float>(census.small_others) / max(census.small_keys, 1U);
    // One more digit cuts a bucket into at most 256, even if the sample has no ties left.
    small_size = fmaxf(small_size / digits, keys_per_sample * mean_others);
    // Beside large buckets, a mean hides small ones of every size, the most costly among them.
    const bool is_skewed = census.most_others > 8 * (mean_others + 1) && small_size > 8;
    const float small_cycles =
        fmaxf(costs.cycles(small_size, digits_left),
              is_skewed ? costs.cycles(Costs<Key>::worst_size, digits_left) : 0);
    const float cycles = census.cycles + census.small_keys * small_cycles;
    const float largest = fmaxf(small_size, census.most_others * keys_per_sample);
    const float time = pass_time + costs.buckets(cycles / samples, largest, digits_left);
    if (time < least_time) {
      least_time = time;
      best_place = place;
    }
  }
  return best_place;
}

inline namespace WARPBOOK_DETAIL_BUILD {

// One block. The histogram runs beside it.
template <class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(plan_threads)
    make_plan(sorting::Arrays<Key, Value> arrays, sorting::ItemCount counted, Order order,
              int lowest_place, int multiprocessors, Plan<Key>* plan) {
  let_next_kernel_start();
  auto* const words = reinterpret_cast<uint4*>(plan);
  for (int i = threadIdx.x; i < sizeof(*plan) / sizeof(uint4); i += plan_threads) words[i] = {};
  if constexpr (can_leave_buckets<Key, Value>) {
    const std::uint64_t count = counted.read();
    if (lowest_place == 0 || count == 0) return;
    if (lowest_place == place_by_sample) {
      const Costs<Key> costs(count, sorting::bytes_of<Value>, arrays.is_in_place(),
                             multiprocessors);
      lowest_place = radix_sort::choose_lowest_place(arrays.input.keys, count, order, costs);
    }
    if (threadIdx.x == 0) plan->progress.lowest_place = lowest_place;  // The thread that zeroed it.
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
