// Turns each quantile into the ranks that it needs, and their keys into its value.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/radix_select/order.cuh"
#include "warpbook/detail/radix_select/request.cuh"
#include "warpbook/ranks.h"

namespace warpbook::detail::quantile {

using namespace radix_select;

enum class Output : std::uint8_t { keys, floats, doubles };

// Under --use_fast_math, a cast would flush subnormal floats to zero.
__device__ inline double as_double(double value) { return value; }

__device__ inline double as_double(float value) {
  double wide = 0;
  asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(value));
  return wide;
}

__device__ inline float as_float(double value) {
  float narrow = 0;
  asm("cvt.rn.f32.f64 %0, %1;" : "=f"(narrow) : "d"(value));
  return narrow;
}

// Given ranks and quantiles are told apart at run time, so that they share their kernels.
template <class Key, class Float>
struct Request {
  using Order = BestFirst<Key, Float>;
  using Word = typename Order::Word;

  Order order;
  bool is_signed;
  Output output;
  void* results;
  std::uint64_t results_per_question;
  int questions = 0;
  QuantileMethod method{};
  Nans nans{};
  union {
    std::uint64_t rank;
    double level;
  } asked[max_questions]{};

  [[nodiscard]] __host__ __device__ bool counts_nans() const {
    return Order::has_nans && output != Output::keys;
  }

  [[nodiscard]] __device__ __forceinline__ radix_select::Ranks ranks(
      const Question& question) const {
    if (output == Output::keys) {
      const std::uint64_t rank = asked[question.number].rank;
      return rank < question.length ? radix_select::Ranks{rank, rank, true} : radix_select::Ranks{};
    }
    if (question.nans >= question.length || (question.nans > 0 && nans == Nans::propagate)) {
      return {};
    }
    const double position = position_of(question);
    const std::uint64_t rank = method == QuantileMethod::higher    ? __double2ull_ru(position)
                               : method == QuantileMethod::nearest ? __double2ull_rn(position)
                                                                   : __double2ull_rd(position);
    const bool has_next =
        method == QuantileMethod::linear && rank + 1 < question.length - question.nans;
    return {rank, rank + (has_next ? 1 : 0), true};
  }

  __device__ __forceinline__ void answer(const Question& question,
                                         const Answer<Word>& found) const {
    const std::uint64_t slot = question.number * results_per_question + question.segment;
    const bool exists = ranks(question).are_wanted;
    if (output == Output::keys) {
      static_cast<Key*>(results)[slot] = order.key_with(exists ? found.first : Order::worst);
      return;
    }
    double value = exists ? value_of(found.first) : quiet_nan;
    if (exists && method == QuantileMethod::linear) {
      const double position = position_of(question);
      value = interpolate(value, value_of(found.second), position - floor(position));
    }
    if (output == Output::floats) {
      static_cast<float*>(results)[slot] = as_float(value);
    } else {
      static_cast<double*>(results)[slot] = value;
    }
  }

 private:
  static constexpr double quiet_nan = std::numeric_limits<double>::quiet_NaN();

  [[nodiscard]] __device__ __forceinline__ double position_of(const Question& question) const {
    return __dmul_rn(static_cast<double>(question.length - question.nans - 1),
                     asked[question.number].level);
  }

  [[nodiscard]] __device__ __forceinline__ double value_of(Word bits) const {
    const Key key = order.key_with(bits);
    if constexpr (Order::has_nans) {
      return quantile::as_double(detail::promoted(detail::same_bits<Float>(key)));
    } else {
      return is_signed ? static_cast<double>(static_cast<std::make_signed_t<Key>>(key))
                       : static_cast<double>(key);
    }
  }

  // From the nearer end, and with no fused multiply-add, which gives NumPy's bits.
  __device__ __forceinline__ static double interpolate(double low, double high, double weight) {
    const double gap = high - low;
    return weight < 0.5 ? __dadd_rn(low, __dmul_rn(gap, weight))
                        : __dsub_rn(high, __dmul_rn(gap, 1 - weight));
  }
};

}  // namespace warpbook::detail::quantile
