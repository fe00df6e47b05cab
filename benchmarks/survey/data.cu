#include "data.cuh"

#include <cstdint>
#include <cuda/std/limits>
#include <type_traits>

#include "../sort_keys.cuh"

namespace survey {
namespace {

// The distributions as words that span 64 bits, which each type then scales to its own range.
struct Words {
  Distribution distribution;
  std::uint64_t count;
  std::uint64_t seed;

  explicit Words(const Case& drawn)
      : distribution(drawn.distribution), count(drawn.size), seed(drawn.seed) {}

  // Independent of the words.
  [[nodiscard]] __device__ std::uint64_t chance(std::uint64_t index) const {
    return test_util::random_word(~seed, index);
  }

  [[nodiscard]] __device__ bool is_zero(std::uint64_t index) const {
    return distribution == Distribution::mostly_zero && chance(index) % 100 != 0;
  }

  __device__ std::uint64_t operator()(std::uint64_t index) const {
    using bench::Pattern;
    const auto as = [&](Pattern pattern) {
      return bench::Keys<std::uint64_t>{pattern, count, seed}(index);
    };
    switch (distribution) {
      case Distribution::normal:
        return static_cast<std::uint64_t>((0.5 + bench::Normal{seed}(index) / 20) * 0x1p64);
      case Distribution::sorted:
        return as(Pattern::sorted);
      case Distribution::reversed:
        return as(Pattern::reversed);
      case Distribution::equal:
      case Distribution::hidden_hot_value:  // Until mislead_samples has run.
        return as(Pattern::equal);
      case Distribution::few_distinct:  // From 2 to 256 of them.
        return test_util::random_word(seed, chance(index) % (2U << seed % 8));
      case Distribution::zipf:
        return as(Pattern::zipf_hashed);
      case Distribution::clustered:
        return as(Pattern::repeated_ids);
      case Distribution::low_entropy:
        return as(Pattern::low_entropy);
      case Distribution::one_hot_value:
        return as(chance(index) % 2 == 0 ? Pattern::equal : Pattern::random);
      default:
        return as(Pattern::random);
    }
  }
};

template <class T>
struct Values {
  Words words;

  __device__ T operator()(std::uint64_t index) const {
    if (words.is_zero(index)) return 0;
    const std::uint64_t word = words(index);
    if (words.distribution == Distribution::small_range) {
      return static_cast<T>(static_cast<int>(word % 2001) - (std::is_signed_v<T> ? 1000 : 0));
    }
    const bool is_scaled = words.distribution == Distribution::many_magnitudes;
    const unsigned halvings = is_scaled ? words.chance(index) % (8 * sizeof(T)) : 0;
    if constexpr (std::is_integral_v<T>) {
      // Inverting the sign bit keeps sorted words sorted.
      const std::uint64_t sign = std::is_signed_v<T> ? 1ULL << 63U : 0;
      return static_cast<T>((word ^ sign) >> (64 - 8 * sizeof(T))) >> halvings;
    } else {
      if (words.distribution == Distribution::some_nan && words.chance(index) % 1000 == 0) {
        return cuda::std::numeric_limits<T>::quiet_NaN();
      }
      const std::int64_t steps = static_cast<std::int64_t>(word >> 4U) - (1LL << 59U);
      return static_cast<T>(steps >> halvings) * static_cast<T>(0x1p-60);
    }
  }
};

struct BinnedValues {
  Words words;
  std::uint64_t bins;
  std::uint64_t width;
  double unit;

  __device__ double operator()(std::uint64_t index) const {
    if (words.is_zero(index)) return 0;
    const std::uint64_t word = words(index);
    std::uint64_t steps = __umul64hi(word, bins * width);
    if (words.distribution == Distribution::small_range) steps /= 64;
    if (words.distribution == Distribution::many_magnitudes) steps >>= words.chance(index) % 16;
    return static_cast<double>(steps) * unit;
  }
};

// Writes other values where a sample would look that steps through each chunk by the golden ratio.
constexpr unsigned sampled_chunk = 1U << 17U;

template <class T, class ValueAt>
__global__ void mislead_samples(T* values, unsigned count, ValueAt value_at) {
  constexpr unsigned samples = 2048;
  constexpr unsigned golden_ratio = 0x9E3779B9;
  const unsigned first = blockIdx.x * sampled_chunk;
  const unsigned size = min(count - first, sampled_chunk);
  for (unsigned i = threadIdx.x; i < samples; i += blockDim.x) {
    const unsigned index = first + __umulhi(i * golden_ratio, size);
    values[index] = static_cast<T>(value_at(index));
  }
}

template <class T, class ValueAt>
T* make_input(Trial& trial, ValueAt value_at) {
  T* const values = trial.input<T>(value_at);
  if (trial.drawn.distribution != Distribution::hidden_hot_value) return values;
  const unsigned count = trial.drawn.size;
  value_at.words.distribution = Distribution::uniform;
  mislead_samples<<<(count - 1) / sampled_chunk + 1, 256, 0, trial.stream>>>(values, count,
                                                                             value_at);
  WARPBOOK_CHECK(cudaGetLastError());
  return values;
}

}  // namespace

template <class T>
T* make_values(Trial& trial) {
  return make_input<T>(trial, Values<T>{Words(trial.drawn)});
}

template std::uint8_t* make_values(Trial&);
template std::uint16_t* make_values(Trial&);
template std::int32_t* make_values(Trial&);
template std::uint32_t* make_values(Trial&);
template std::int64_t* make_values(Trial&);
template std::uint64_t* make_values(Trial&);
template float* make_values(Trial&);
template double* make_values(Trial&);

template <class T>
T* make_binned_values(Trial& trial, int width, double unit) {
  return make_input<T>(trial,
                       BinnedValues{Words(trial.drawn), static_cast<unsigned>(trial.drawn.bins),
                                    static_cast<unsigned>(width), unit});
}

template std::uint8_t* make_binned_values(Trial&, int, double);
template std::int32_t* make_binned_values(Trial&, int, double);
template float* make_binned_values(Trial&, int, double);

}  // namespace survey
