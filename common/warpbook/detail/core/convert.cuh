// static_cast, for 16-bit floats too.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "warpbook/detail/core/float16.h"

namespace warpbook::detail {

template <class To, class From>
__host__ __device__ constexpr To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (is_float16<From> && (is_float16<To> || std::is_arithmetic_v<To>)) {
    return detail::convert<To>(detail::promoted(value));
  } else if constexpr (std::is_same_v<To, __half> && std::is_same_v<From, float>) {
    return __float2half(value);
  } else if constexpr (std::is_same_v<To, __nv_bfloat16> && std::is_same_v<From, float>) {
    return __float2bfloat16(value);
  } else if constexpr (std::is_same_v<To, __half> && std::is_arithmetic_v<From>) {
    return __double2half(static_cast<double>(value));
  } else if constexpr (std::is_same_v<To, __nv_bfloat16> && std::is_arithmetic_v<From>) {
    return __double2bfloat16(static_cast<double>(value));
  } else if constexpr (std::is_same_v<To, float> && !std::is_constructible_v<float, From> &&
                       (std::is_convertible_v<From, __half> ||
                        std::is_convertible_v<From, __nv_bfloat16>)) {
    // A class that converts only to a 16-bit float, on its way into a sum of those.
    using Float16 = std::conditional_t<std::is_convertible_v<From, __half>, __half, __nv_bfloat16>;
    return detail::promoted<Float16>(value);
  } else {
    return static_cast<To>(value);  // NOLINT(bugprone-signed-char-misuse): an int8 is a number.
  }
}

}  // namespace warpbook::detail
