// Commutative operators for the primitives. Each knows its identity: the result for no values.
#pragma once

#include <cuda/std/limits>
#include <cuda/std/type_traits>

namespace warpbook {
namespace detail {

// Signed overflow is undefined, so integers are added as unsigned.
template <class T>
using SumType =
    typename cuda::std::conditional_t<cuda::std::is_integral_v<T>, cuda::std::make_unsigned<T>,
                                      cuda::std::remove_cv<T>>::type;

}  // namespace detail

// Integers wrap around, the signed ones too.
struct Sum {
  template <class T>
  __host__ __device__ static constexpr T identity() {
    return T{};
  }

  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    using Wrapping = detail::SumType<T>;
    return static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
  }
};

// A NaN on either side wins, as in NumPy. A plain `a < b ? a : b` would not be commutative.
struct Min {
  // Starting from the largest finite value would give that value as the minimum of infinities.
  template <class T>
  __host__ __device__ static constexpr T identity() {
    using Limits = cuda::std::numeric_limits<T>;
    static_assert(Limits::is_specialized, "This type has no known limits: pass an initial value.");
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  }

  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    return (a < b || a != a) ? a : b;
  }
};

// Min's mirror image.
struct Max {
  template <class T>
  __host__ __device__ static constexpr T identity() {
    using Limits = cuda::std::numeric_limits<T>;
    static_assert(Limits::is_specialized, "This type has no known limits: pass an initial value.");
    if constexpr (Limits::has_infinity) {
      return -Limits::infinity();
    } else {
      return Limits::lowest();
    }
  }

  template <class T>
  __host__ __device__ constexpr T operator()(T a, T b) const {
    return (b < a || a != a) ? a : b;
  }
};

}  // namespace warpbook
