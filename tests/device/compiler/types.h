// The types of the generated expressions, and their values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "test_util/inputs.h"

namespace compiler_test {

using Bits = std::uint64_t;  // A value of any type, with zeros above the type's width.
__extension__ using Wide = __int128;

enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, floating_point };

struct Type {
  const char* name;  // In the generated source.
  Kind kind;
  int width;
  int digits;  // Of a float's significand.

  [[nodiscard]] bool is_float() const { return kind == Kind::floating_point; }
  [[nodiscard]] bool is_signed() const { return kind == Kind::signed_integer; }
  [[nodiscard]] bool is_integer() const { return is_signed() || kind == Kind::unsigned_integer; }
  [[nodiscard]] int bytes() const { return (width + 7) / 8; }
  [[nodiscard]] Bits mask() const { return ~Bits{0} >> (64 - width); }

  bool operator==(const Type& other) const {
    return kind == other.kind && width == other.width && digits == other.digits;
  }
  bool operator!=(const Type& other) const { return !(*this == other); }
};

inline constexpr Type boolean{"bool", Kind::boolean, 1, 0};
inline constexpr Type i8{"i8", Kind::signed_integer, 8, 0};
inline constexpr Type i16{"i16", Kind::signed_integer, 16, 0};
inline constexpr Type i32{"i32", Kind::signed_integer, 32, 0};
inline constexpr Type i64{"i64", Kind::signed_integer, 64, 0};
inline constexpr Type u8{"u8", Kind::unsigned_integer, 8, 0};
inline constexpr Type u16{"u16", Kind::unsigned_integer, 16, 0};
inline constexpr Type u32{"u32", Kind::unsigned_integer, 32, 0};
inline constexpr Type u64{"u64", Kind::unsigned_integer, 64, 0};
inline constexpr Type f16{"f16", Kind::floating_point, 16, 11};
inline constexpr Type bf16{"bf16", Kind::floating_point, 16, 8};
inline constexpr Type f32{"f32", Kind::floating_point, 32, 24};
inline constexpr Type f64{"f64", Kind::floating_point, 64, 53};

inline constexpr Type integer_types[] = {i8, u8, i16, u16, i32, u32, i64, u64};

Wide integer_value(Type type, Bits bits);
Wide least_integer(Type type);
Wide greatest_integer(Type type);
inline Bits wrapped(Type type, Wide value) { return static_cast<Bits>(value) & type.mask(); }

// Exact for every type, the 64-bit integers too.
long double real_value(Type type, Bits bits);

// Rounds once, in the host's current rounding mode.
Bits float_bits(Type type, long double value);

// C++ and CUDA leave a NaN's sign and payload open, so one NaN is as good as another.
bool is_same_result(Type type, Bits a, Bits b);

// Mostly values at which arithmetic changes its behaviour, and sometimes any value.
Bits draw_edge_value(Type type, test_util::Random& random);

// Source text for a value. A 16-bit float is given by its bits, and any other must be finite.
std::string literal(Type type, Bits bits);

// For a reader.
std::string describe(Type type, Bits bits);

}  // namespace compiler_test
