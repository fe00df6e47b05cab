// The keys that bench_radix_sort sorts. docs/performance.md describes each pattern.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/std/limits>
#include <type_traits>

#include "device_arrays.cuh"
#include "test_util.h"

namespace bench {

enum class Pattern : char {
  random,  // Uniform integers; normally distributed floats.
  // Integers.
  low_entropy,
  sorted,
  reversed,
  equal,
  zipf,
  zipf_hashed,
  long_tie,
  repeated_ids,
  categories,
  some_null,
  half_null,
  small_range,
  small_range_null,
  timestamps,
  edges,
  morton,
  words,
  ids_of_18_bits,
  // Floats.
  uniform,
  some_nan,
  mostly_zero,
  prices
};

template <class Key>
struct Keys {
  Pattern pattern;
  std::uint64_t count;
  std::uint64_t seed;

  __device__ Key operator()(std::uint64_t index) const {
    if constexpr (std::is_floating_point_v<Key>) {
      return real(index);
    } else {
      return integer(index);
    }
  }

 private:
  using Limits = cuda::std::numeric_limits<Key>;

  [[nodiscard]] __device__ std::uint64_t hash(std::uint64_t number) const {
    return test_util::random_word(seed, number);
  }

  [[nodiscard]] __device__ static double fraction(std::uint64_t word) {
    return static_cast<double>(word | 1U) * 0x1p-64;
  }

  // k, from 1 to `most`, comes with a chance that falls as 1 / k.
  [[nodiscard]] __device__ static std::uint64_t zipf(double most, std::uint64_t word) {
    return static_cast<std::uint64_t>(pow(most, fraction(word)));
  }

  // A point on a sphere, with 21 bits for each axis, interleaved.
  [[nodiscard]] __device__ static std::uint64_t morton_code(double height, double turn) {
    const double radius = sqrt(1 - height * height);
    const double axes[] = {radius * cospi(turn), radius * sinpi(turn), height};
    std::uint64_t code = 0;
    for (int bit = 20; bit >= 0; --bit) {
      for (const double axis : axes) {
        code = 2 * code + (static_cast<unsigned>((axis + 1) * 1e6) >> bit & 1U);
      }
    }
    return code;
  }

  // The first eight bytes of a word of two or more letters, of which some are far more common.
  [[nodiscard]] __device__ std::uint64_t spelling(std::uint64_t number) const {
    const std::uint64_t length = 2 + hash(9 * number) % 10;
    std::uint64_t bytes = 0;
    for (std::uint64_t i = 1; i <= 8; ++i) {
      bytes = bytes << 8U | (i <= length ? 'a' - 1 + zipf(27, hash(9 * number + i)) : 0);
    }
    return bytes;
  }

  [[nodiscard]] __device__ Key real(std::uint64_t index) const {
    const double normal = Normal{seed}(index);
    const std::uint64_t chance = hash(4 * index + 2);
    if (pattern == Pattern::uniform) return fraction(chance) - 0.5;
    if (pattern == Pattern::some_nan && chance % 1000 == 0) return Limits::quiet_NaN();
    if (pattern == Pattern::mostly_zero && chance % 100 != 0) return 0;
    return pattern == Pattern::prices ? round(2000 * exp(normal)) / 100 : normal;
  }

  [[nodiscard]] __device__ Key integer(std::uint64_t index) const {
    const auto word = [&](int which) { return hash(4 * index + which); };
    const std::uint64_t gap = Limits::max() / count;
    const auto null = static_cast<std::uint64_t>(Limits::min());
    switch (pattern) {
      case Pattern::low_entropy:
        return word(0) & word(1) & word(2) & word(3);
      case Pattern::sorted:
        return index * gap + __umul64hi(word(0), gap);
      case Pattern::reversed:
        return (count - 1 - index) * gap + __umul64hi(word(0), gap);
      case Pattern::equal:
        return hash(0);
      case Pattern::zipf:
        return zipf(count, word(1));
      case Pattern::zipf_hashed:
        return hash(zipf(count, word(1)));
      case Pattern::long_tie:  // Too few for a sample to see.
        return index < 300 ? ~index : word(0);
      case Pattern::repeated_ids:
        return hash(index / 200);
      case Pattern::categories:
        return hash(word(0) % 1000);
      case Pattern::some_null:
        return word(1) % 100 == 0 ? null : word(0);
      case Pattern::half_null:
        return word(1) % 2 == 0 ? null : word(0);
      case Pattern::small_range:
        return word(0) % 2001 - 1000;
      case Pattern::small_range_null:
        return word(1) % 100 == 0 ? null : word(0) % 2001 - 1000;
      case Pattern::timestamps:  // Nanoseconds of one day, each up to a second late.
        return 1'790'000'000'000'000'000 + 86'400'000'000'000 / count * index +
               word(0) % 1'000'000'000;
      case Pattern::edges:
        return hash(zipf(count / 16.0, word(0))) % (count / 16) << 32U | word(1) % (count / 16);
      case Pattern::morton:
        return morton_code(2 * fraction(word(0)) - 1, 2 * fraction(word(1)));
      case Pattern::words:
        return spelling(zipf(1e6, word(0)));
      case Pattern::ids_of_18_bits:
        return word(0) % (1U << 18U);
      default:
        return word(0);
    }
  }
};

}  // namespace bench
