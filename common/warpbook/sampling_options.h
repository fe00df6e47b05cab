// How warpbook::sample_tokens draws from each row.
#pragma once

#include <cstdint>
#include <type_traits>

namespace warpbook {

// One value for all rows, or an array in device memory with one for each row.
template <class T>
struct PerRow {
  T for_all{};
  const T* for_each = nullptr;
  bool is_array = false;

  constexpr PerRow(T value) : for_all(value) {}

  // Integers may have either sign, since PyTorch keeps its seeds as int64.
  template <class Given>
  PerRow(const Given* array) : for_each(reinterpret_cast<const T*>(array)), is_array(true) {
    static_assert(
        sizeof(Given) == sizeof(T) && std::is_integral_v<Given> == std::is_integral_v<T>,
        "A sampler's arrays are of float, but of 32-bit integers for top_k, and of 64-bit integers "
        "for seed and step.");
  }
};

// The filters apply in this order. With the defaults, all are off.
struct SamplingOptions {
  PerRow<float> temperature = 1.0F;  // 0 takes the likeliest token.
  PerRow<int> top_k = 0;             // Keeps that many of the likeliest tokens.
  PerRow<float> top_p = 1.0F;  // Keeps the fewest of those that hold this share of their weight.
  PerRow<float> min_p = 0.0F;  // Keeps those at least this share as likely as the likeliest.

  // Rows with the same seed and step use the same random numbers. So give each request a seed of
  // its own, and count its steps up.
  PerRow<std::uint64_t> seed = 0;
  PerRow<std::uint64_t> step = 0;
};

}  // namespace warpbook
