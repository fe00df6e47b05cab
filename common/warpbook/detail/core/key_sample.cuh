// One block draws a sample of the keys, and counts those that share a prefix.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail {

inline constexpr int sample_threads = 1024;
inline constexpr int max_samples_per_thread = 4;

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
  static_assert(slots >= 2 * max_samples_per_thread * sample_threads);
  unsigned slots_[slots];
};

// Any two keys are as likely to be drawn as any others, so ties between neighbours show too.
__device__ inline std::uint64_t sampled_index(int item, std::uint64_t count) {
  return __umul64hi(PrefixTable::mix(item * sample_threads + threadIdx.x), count);
}

}  // namespace warpbook::detail
