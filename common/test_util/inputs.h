// Seeded inputs that are the same on every platform, which <random>'s distributions are not.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "reference/float16.h"

#ifdef __CUDACC__
#define WARPBOOK_DETAIL_HOST_DEVICE __host__ __device__
#else
#define WARPBOOK_DETAIL_HOST_DEVICE
#endif

namespace test_util {

// Word number `index` of SplitMix64, by Steele, Lea and Flood. A kernel may call it too.
WARPBOOK_DETAIL_HOST_DEVICE inline std::uint64_t random_word(std::uint64_t seed,
                                                             std::uint64_t index) {
  std::uint64_t mixed = seed + (index + 1) * 0x9E3779B97F4A7C15;
  mixed = (mixed ^ (mixed >> 30U)) * 0xBF58476D1CE4E5B9;
  mixed = (mixed ^ (mixed >> 27U)) * 0x94D049BB133111EB;
  return mixed ^ (mixed >> 31U);
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t bits() { return random_word(seed_, next_++); }

  // From 0 to bound - 1.
  std::uint64_t below(std::uint64_t bound) { return bits() % bound; }

  // Any integer of the type; a float in [-1, 1), 16-bit ones too; or a complex number of two such
  // floats.
  template <class T>
  T value() {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits());
    } else if constexpr (std::is_floating_point_v<T>) {
      // Every step is exact, so no compiler can round it differently.
      constexpr int digits = std::numeric_limits<T>::digits;
      return static_cast<T>(bits() >> (64 - digits)) / static_cast<T>(1ULL << (digits - 1)) - 1;
    } else if constexpr (reference::is_float16<T>) {
      constexpr int digits = reference::Limits<T>::digits;
      return static_cast<T>(static_cast<float>(bits() >> (64 - digits)) / (1 << (digits - 1)) - 1);
    } else {
      const auto real = value<typename T::value_type>();
      return T(real, value<typename T::value_type>());
    }
  }

 private:
  std::uint64_t seed_;
  std::uint64_t next_ = 0;
};

template <class T>
std::vector<T> random_values(std::size_t count, std::uint64_t seed) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) value = random.value<T>();
  return values;
}

// Whole numbers from 1 to `most`, in any arithmetic type. None is 0, so each changes a sum.
template <class T>
std::vector<T> random_positive_integers(std::size_t count, std::uint64_t most, std::uint64_t seed) {
  Random random(seed);
  std::vector<T> values(count);
  for (T& value : values) {
    value = static_cast<T>(static_cast<reference::Widened<T>>(1 + random.below(most)));
  }
  return values;
}

}  // namespace test_util
