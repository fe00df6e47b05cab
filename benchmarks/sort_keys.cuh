// The keys that bench_radix_sort sorts.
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
  low_entropy,
  sorted,
  reversed,
  equal,
  zipf,
  zipf_hashed,
  long_tie
};

template <class Key>
__device__ Key key_at(Pattern pattern, std::uint64_t index, std::uint64_t count,
                      std::uint64_t seed) {
  if constexpr (std::is_floating_point_v<Key>) {
    return Normal{seed}(index);
  } else {
    const auto word = [&](int which) { return test_util::random_word(seed, 4 * index + which); };
    const double uniform = static_cast<double>(word(1) | 1U) * 0x1p-64;
    const std::uint64_t gap = cuda::std::numeric_limits<Key>::max() / count;
    // k, from 1 to count, comes with a chance that falls as 1 / k.
    const auto zipf = [&] { return static_cast<std::uint64_t>(pow(count + 0.0, uniform)); };
    switch (pattern) {
      case Pattern::random:
        return word(0);
      case Pattern::low_entropy:
        return word(0) & word(1) & word(2) & word(3);
      case Pattern::sorted:
        return index * gap + __umul64hi(word(0), gap);
      case Pattern::reversed:
        return (count - 1 - index) * gap + __umul64hi(word(0), gap);
      case Pattern::equal:
        return test_util::random_word(seed, 0);
      case Pattern::zipf:
        return zipf();
      case Pattern::zipf_hashed:
        return test_util::random_word(seed, zipf());
      case Pattern::long_tie:  // Made to defeat the shortcut: too few to sample, and sorted last.
        return index < 300 ? ~index : word(0);
    }
    return 0;
  }
}

template <class Key>
struct Keys {
  Pattern pattern;
  std::uint64_t count;
  std::uint64_t seed;

  __device__ Key operator()(std::uint64_t index) const {
    return key_at<Key>(pattern, index, count, seed);
  }
};

}  // namespace bench
