// What code that is compiled only once needs to know of a type.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "support/host_device.h"

namespace support {

// A struct of 12 bytes that compares by its key alone, so equal records can be told apart.
struct Keyed {
  std::int32_t key;
  std::uint32_t index;
  std::uint32_t noise;

  HOST_DEVICE bool operator==(const Keyed& other) const { return key == other.key; }
  HOST_DEVICE bool operator!=(const Keyed& other) const { return key != other.key; }
  HOST_DEVICE bool operator<(const Keyed& other) const { return key < other.key; }
  HOST_DEVICE bool operator>(const Keyed& other) const { return key > other.key; }
};

// True of __half and __nv_bfloat16 too.
template <class T>
inline constexpr bool is_float = !std::is_integral_v<T> && std::is_constructible_v<T, float>;

struct Format {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, floating, keyed, other };

  Kind kind;
  std::size_t bytes;
  std::uint64_t infinity = 0;  // Its bits, for a float.

  // Of the part that is compared.
  [[nodiscard]] std::size_t key_bytes() const { return kind == Kind::keyed ? 4 : bytes; }
  [[nodiscard]] std::uint64_t sign_bit() const { return std::uint64_t{1} << (8 * key_bytes() - 1); }
  [[nodiscard]] std::uint64_t key_bits(const void* value) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, value, key_bytes());
    return bits;
  }
};

// Values are compared by their bytes, so T must have no padding.
template <class T>
Format format_of() {
  using Kind = Format::Kind;
  Format format{Kind::other, sizeof(T)};  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  if constexpr (std::is_integral_v<T>) {
    format.kind = std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer;
  } else if constexpr (is_float<T>) {
    const T infinity(HUGE_VALF);
    format.kind = Kind::floating;
    format.infinity = format.key_bits(&infinity);
  } else if constexpr (std::is_same_v<T, Keyed>) {
    format.kind = Kind::keyed;
  }
  return format;
}

}  // namespace support
