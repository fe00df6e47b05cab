// Commutative operators for the primitives. Each knows its identity: the result for no values.
#pragma once

#include <cuda/std/limits>
#include <cuda/std/type_traits>

#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/opaque.cuh"

namespace warpbook {
namespace detail {

// Signed overflow is undefined, so integers are added as unsigned.
template <class T>
using SumType =
    typename cuda::std::conditional_t<cuda::std::is_integral_v<T>, cuda::std::make_unsigned<T>,
                                      cuda::std::remove_cv<T>>::type;

// Starting from the largest finite value would give that value as the minimum of infinities.
template <class T, bool IsGreatest>
__host__ __device__ constexpr T end_of_range() {
  using Limits = cuda::std::numeric_limits<T>;
  static_assert(Limits::is_specialized || is_float16<T>,
                "This type has no known limits: pass an identity after the operator.");
  if constexpr (is_float16<T>) {
    return detail::convert<T>(end_of_range<float, IsGreatest>());
  } else if constexpr (!Limits::has_infinity) {
    return IsGreatest ? Limits::max() : Limits::lowest();
  } else if constexpr (IsGreatest) {
    return Limits::infinity();
  } else {
    return -Limits::infinity();
  }
}

// For an operand of Min or Max. Narrower types come from pointers or through value_at, and an
// instruction more would slow their scans.
template <class T>
__host__ __device__ constexpr void hide_origin(T& operand) {
  if constexpr (cuda::std::is_same_v<T, int>) {
    if (!__builtin_is_constant_evaluated()) operand = detail::opaque(operand);
  }
}

}  // namespace detail

// Integers wrap around, the signed ones too.
struct Sum {
  template <class T>
  __host__ __device__ static constexpr T identity() {
    return T{};
  }

  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    if constexpr (detail::is_float16<T>) {
      return __hadd(a, b);
    } else {
      using Wrapping = detail::SumType<T>;
      return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
    }
  }
};

// A NaN on either side wins, as in NumPy. A plain `a < b ? a : b` would not be commutative.
struct Min {
  template <class T>
  __host__ __device__ static constexpr T identity() {
    return detail::end_of_range<T, true>();
  }

  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    if constexpr (detail::is_float16<T>) {
      return __hlt(a, b) || __hisnan(a) ? a : b;
    } else {
      detail::hide_origin(a);
      detail::hide_origin(b);
      return (a < b || a != a) ? a : b;
    }
  }
};

// Min's mirror image.
struct Max {
  template <class T>
  __host__ __device__ static constexpr T identity() {
    return detail::end_of_range<T, false>();
  }

  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    if constexpr (detail::is_float16<T>) {
      return __hlt(b, a) || __hisnan(a) ? a : b;
    } else {
      detail::hide_origin(a);
      detail::hide_origin(b);
      return (b < a || a != a) ? a : b;
    }
  }
};

}  // namespace warpbook
