// Large inputs: which passes to make. The host may not wait to see the keys, so it launches every
// step that could be needed, and the histogram's last block writes what each one is to do.
//
// A digit that all keys share gets no pass. And where the top few digits nearly tell 64-bit keys
// apart, there is a shortcut: pass over those alone, and leave the rest to ties.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/tickets.cuh"
#include "warpbook/detail/warp.cuh"
#include "warpbook/device/detail/radix_sort/items.cuh"

namespace warpbook::detail::radix_sort {

inline constexpr int max_places = 8;
inline constexpr int fewest_passes_saved = 3;  // Or the shortcut is not worth its risk.
inline constexpr float shortcut_ties = 10;  // Past this many for a key, one more pass is cheaper.

struct Step {
  bool is_needed;
  unsigned char place;
  Array from;
  Array to;
  Tickets tiles;
};

// In scratch, zeroed before the histogram.
struct Plan {
  // First how many keys have each digit, then where the first of them goes.
  unsigned long long starts[max_places][digits];
  Step shortcut[max_places - fewest_passes_saved];
  Step full_sort[max_places];  // Starts from the input, so it can follow a failed shortcut.
  int tie_shift;               // The shortcut sorts by field >> tie_shift. 0 if it is not taken.
  unsigned needs_full_sort;
  Tickets histogram_tickets;
};

// How many steps the host launches for the shortcut.
template <class Order>
__host__ __device__ int shortcut_steps(const Order& order) {
  const int steps = order.places - fewest_passes_saved;
  return sizeof(typename Order::Key) == 8 && steps > 0 ? steps : 0;
}

// One warp turns a place's counts into starts. Returns the chance that two keys share their digit
// there, which is 1 only if all do. Inlined by force: under -G -rdc it would outgrow the kernel's
// registers.
__device__ __forceinline__ float scan_place(unsigned long long (&starts)[digits],
                                            std::uint64_t count) {
  constexpr int digits_per_lane = digits / warp_threads;
  const int lane = threadIdx.x % warp_threads;
  const int first_digit = lane * digits_per_lane;
  unsigned long long* const mine = starts + first_digit;

  unsigned long long counts[digits_per_lane];
  unsigned long long total = 0;
  float chance = 0;
  bool holds_all = false;
  for (int i = 0; i < digits_per_lane; ++i) {
    counts[i] = __ldcg(mine + i);  // From L2, where the other blocks added to it.
    total += counts[i];
    const float share = __fdividef(static_cast<float>(counts[i]), static_cast<float>(count));
    chance += share * share;
    holds_all |= counts[i] == count;
  }
  unsigned long long start = sum_up_to_lane<warp_threads>(total, lane) - total;
  for (int i = 0; i < digits_per_lane; ++i) {
    mine[i] = start;
    start += counts[i];
  }
  chance = __shfl_sync(whole_warp, sum_up_to_lane<warp_threads>(chance, lane), warp_threads - 1);
  return __any_sync(whole_warp, holds_all) ? 1.0F : fminf(chance, 0.99F);
}

// A step for each place in the mask, lowest first. They alternate between the output and the spare
// array, so that the last writes to `last`.
__device__ inline void lay_out_steps(Step* steps, unsigned places, Array last) {
  const Array other = last == Array::output ? Array::spare : Array::output;
  for (Array from = Array::input; places != 0; places &= places - 1) {
    const Array to = __popc(places) % 2 == 1 ? last : other;
    *steps++ = {true, static_cast<unsigned char>(__ffs(places) - 1), from, to, {}};
    from = to;
  }
}

inline constexpr int sample_table_size = 8192;

// Histograms cannot show that digits go together, as they do where keys repeat; a sample can. This
// affects speed only. The whole block calls it, and lends it `table` in shared memory.
template <int Threads, class Order>
__device__ __forceinline__ bool sample_has_many_ties(const typename Order::Key* keys,
                                                     std::uint64_t count, const Order& order,
                                                     int tie_shift, unsigned* table) {
  constexpr int samples_per_thread = sample_table_size / 2 / Threads;
  constexpr int samples = samples_per_thread * Threads;
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  if (count < samples) return false;
  for (int i = threadIdx.x; i < sample_table_size; i += Threads) table[i] = 0;
  __syncthreads();

  // One key from each stretch, at a scattered offset, so that no period in the keys hides a tie.
  const std::uint64_t stretch = count / samples;
  std::uint64_t hashes[samples_per_thread];
  for (int i = 0; i < samples_per_thread; ++i) {
    const std::uint64_t sample = i * Threads + threadIdx.x;
    const std::uint64_t index = sample * stretch + __umul64hi(sample * golden_ratio, stretch);
    hashes[i] = (order.field(keys[index]) >> tie_shift) * golden_ratio;
  }
  int ties = 0;
  for (const std::uint64_t hash : hashes) {
    const unsigned mark = static_cast<unsigned>(hash) | 1U;
    ties +=
        __syncthreads_count(atomicExch(&table[__umul64hi(hash, sample_table_size)], mark) == mark);
  }
  const float expected = shortcut_ties * samples * samples / 2 / static_cast<float>(count);
  return ties > min(3 + 3 * expected, samples / 8.0F);
}

// The whole block calls it, once the counts are complete.
template <int Threads, class Order>
__device__ __forceinline__ void make_plan(Plan& plan, const typename Order::Key* keys,
                                          std::uint64_t count, const Order& order,
                                          unsigned* table) {
  static_assert(Threads >= max_places * warp_threads);
  __shared__ float tie_chances[max_places];
  const int warp = threadIdx.x / warp_threads;
  if (warp < order.places) {
    const float chance = scan_place(plan.starts[warp], count);
    if (threadIdx.x % warp_threads == 0) tie_chances[warp] = chance;
  }
  __syncthreads();

  unsigned varying = 0;
  unsigned top = 0;  // The fewest top places that leave few ties, if digits are independent.
  auto ties = static_cast<float>(count);
  for (int place = order.places - 1; place >= 0; --place) {
    if (tie_chances[place] == 1) continue;
    varying |= 1U << place;
    if (ties > shortcut_ties || top == 0) top = varying;
    ties *= tie_chances[place];
  }

  const int tie_shift = order.begin_bit + (__ffs(top) - 1) * digit_bits;
  const bool takes_shortcut = shortcut_steps(order) > 0 &&
                              __popc(varying) - __popc(top) >= fewest_passes_saved &&
                              !sample_has_many_ties<Threads>(keys, count, order, tie_shift, table);
  if (threadIdx.x != 0) return;
  // If no digit varies, one pass still has to copy the keys.
  lay_out_steps(plan.full_sort, varying != 0 ? varying : 1, Array::output);
  plan.needs_full_sort = takes_shortcut ? 0 : 1;
  if (takes_shortcut) {
    lay_out_steps(plan.shortcut, top, Array::spare);
    plan.tie_shift = tie_shift;
  }
}

}  // namespace warpbook::detail::radix_sort
