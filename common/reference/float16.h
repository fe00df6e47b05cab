// Lets plain C++ take __half and __nv_bfloat16. A program that has one has included its header.
#pragma once

#include <limits>
#include <type_traits>

struct __half;         // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
struct __nv_bfloat16;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace reference {

template <class T>
inline constexpr bool is_float16 = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;

template <class T>
inline constexpr bool is_float = std::is_floating_point_v<T> || is_float16<T>;

// A 16-bit float as a float, which is exact, and any other value as it is.
template <class T>
using Widened = std::conditional_t<is_float16<T>, float, T>;

template <class T>
std::conditional_t<is_float16<T>, float, const T&> widened(const T& value) {
  return value;  // NOLINT(bugprone-return-const-ref-from-parameter): T need not be copyable.
}

// std::numeric_limits knows nothing of the 16-bit floats, and answers 0 for them.
template <class T>
struct Limits : std::numeric_limits<T> {};

template <int Digits>
struct Float16Limits {
  static constexpr int digits = Digits;
  static constexpr float epsilon() { return 1.0F / (1 << (Digits - 1)); }
};

template <>
struct Limits<__half> : Float16Limits<11> {
  static constexpr float max() { return 65504; }
};

template <>
struct Limits<__nv_bfloat16> : Float16Limits<8> {
  static constexpr float max() { return 0x1.FEp127F; }
};

}  // namespace reference
