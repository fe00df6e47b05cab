// Knowing CUDA's 16-bit floats without their headers, which a caller who has one has included.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
struct __half;
struct __half2;
struct __nv_bfloat16;
struct __nv_bfloat162;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace warpbook::detail {

template <class T>
inline constexpr bool is_float16 = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
inline constexpr bool is_float = std::is_floating_point_v<T> || is_float16<T>;

// A 16-bit float as a float, which is exact, and any other value as it is. Not by a cast: PyTorch's
// builds, for one, switch those off.
template <class T>
__host__ __device__ constexpr auto promoted(const T& value) {
  if constexpr (std::is_same_v<T, __half>) {
    return __half2float(value);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __bfloat162float(value);
  } else {
    return value;
  }
}

}  // namespace warpbook::detail
