#include "device/compiler/types.h"

#include <algorithm>
#include <cmath>
#include <ios>
#include <limits>

#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;
using test_util::Random;

static_assert(std::numeric_limits<long double>::digits >= 64);

// The fields of an IEEE 754 binary format.
struct FloatFormat {
  explicit FloatFormat(Type type)
      : fraction_width(type.digits - 1),
        bias((1 << (type.width - type.digits - 1)) - 1),
        sign(Bits{1} << (type.width - 1)),
        infinity(static_cast<Bits>(2 * bias + 1) << fraction_width) {}

  int fraction_width;
  int bias;
  Bits sign;
  Bits infinity;
};

Bits draw_integer(Type type, Random& random) {
  const Wide power = Wide{1} << random.below(type.width);
  const Wide nudge = static_cast<Wide>(random.below(3)) - 1;
  switch (random.below(8)) {
    case 0:
      return wrapped(type, nudge);
    case 1:
      return wrapped(type, static_cast<Wide>(random.below(81)) - 40);
    case 2:
      return wrapped(type, power + nudge);
    case 3:
      return wrapped(type, -power + nudge);
    case 4:
      return wrapped(type, (Wide{1} << (type.width - 1)) + nudge);
    case 5: {  // The edges of narrower types, in each byte.
      constexpr Bits edges[] = {0x00, 0x00, 0x01, 0x7F, 0x80, 0x81, 0xFF, 0xFF};
      Bits bits = 0;
      for (int byte = 0; byte < 8; ++byte) bits = bits << 8U | edges[random.below(8)];
      return wrapped(type, bits);
    }
    default:
      return wrapped(type, random.bits());
  }
}

Bits draw_float(Type type, Random& random) {
  const FloatFormat format(type);
  const Bits sign = random.below(2) * format.sign;
  const Bits least_normal = Bits{1} << format.fraction_width;
  switch (random.below(8)) {
    case 0: {
      const Bits edges[] = {0,
                            0,
                            1,
                            least_normal - 1,
                            least_normal,
                            format.infinity - 1,
                            format.infinity,
                            float_bits(type, NAN)};
      return sign | edges[random.below(8)];
    }
    case 1:
      return sign | float_bits(type, random.below(3));
    case 2:  // Ties, for rounding to an integer.
      return sign | float_bits(type, random.below(16) / 2.0L);
    case 3: {  // Next to a power of two, such as the end of an integer type's range.
      const int exponent = std::min<int>(random.below(66), format.bias);
      return sign | (float_bits(type, std::ldexp(1.0L, exponent)) + random.below(3) - 1);
    }
    case 4:
      return sign | random.below(format.infinity);
    default: {  // Close enough in size for a sum to round. Few digits give ties in conversions.
      const Bits exponent = format.bias - 8 + random.below(20);
      const int zeros = random.below(2) * random.below(format.fraction_width);
      const Bits fraction = random.below(least_normal) >> zeros << zeros;
      return sign | exponent << format.fraction_width | fraction;
    }
  }
}

}  // namespace

Wide integer_value(Type type, Bits bits) {
  return bits > greatest_integer(type) ? bits - (Wide{1} << type.width) : bits;
}

Wide least_integer(Type type) { return type.is_signed() ? -greatest_integer(type) - 1 : 0; }

Wide greatest_integer(Type type) { return type.mask() >> (type.is_signed() ? 1 : 0); }

long double real_value(Type type, Bits bits) {
  if (!type.is_float()) return static_cast<long double>(integer_value(type, bits));
  const FloatFormat format(type);
  const Bits magnitude = bits & ~format.sign;
  if (magnitude > format.infinity) return NAN;
  const int exponent = std::max<int>(magnitude >> format.fraction_width, 1);
  const Bits significand = magnitude - (static_cast<Bits>(exponent - 1) << format.fraction_width);
  const long double size = magnitude == format.infinity
                               ? INFINITY
                               : std::ldexp(static_cast<long double>(significand),
                                            exponent - format.bias - format.fraction_width);
  return magnitude == bits ? size : -size;
}

Bits float_bits(Type type, long double value) {
  const FloatFormat format(type);
  if (std::isnan(value)) return format.infinity | Bits{1} << (format.fraction_width - 1);
  const Bits sign = std::signbit(value) ? format.sign : 0;
  if (std::isinf(value)) return sign | format.infinity;
  // Any value this large rounds as one just short of the next power of two does.
  if (std::ilogb(value) > format.bias) {
    value = std::copysign(std::ldexp(1 - 0x1p-60L, format.bias + 1), value);
  }
  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  const long double rounded = std::rint(std::ldexp(value, format.fraction_width - exponent));
  // The significand's leading one adds to the exponent, as does a carry out of it.
  return sign | ((static_cast<Bits>(exponent + format.bias - 1) << format.fraction_width) +
                 static_cast<Bits>(std::fabs(rounded)));
}

bool is_same_result(Type type, Bits a, Bits b) {
  return a == b || (std::isnan(real_value(type, a)) && std::isnan(real_value(type, b)));
}

Bits draw_edge_value(Type type, Random& random) {
  if (type == boolean) return random.below(2);
  return type.is_float() ? draw_float(type, random) : draw_integer(type, random);
}

std::string literal(Type type, Bits bits) {
  if (type == boolean) return bits != 0 ? "true" : "false";
  if (type == f16 || type == bf16) return concat(type.name, "{0x", std::hex, bits, '}');
  if (type.is_float()) {
    return concat(type.name, '(', std::hexfloat, static_cast<double>(real_value(type, bits)), ')');
  }
  const Wide value = integer_value(type, bits);
  if (value < -32768 || value > 65536) return concat(type.name, "(0x", std::hex, bits, ')');
  return concat(type.name, '(', static_cast<int>(value), ')');
}

std::string describe(Type type, Bits bits) {
  if (type.is_float()) return concat(real_value(type, bits), " (0x", std::hex, bits, ')');
  if (!type.is_signed()) return std::to_string(bits);
  return std::to_string(static_cast<std::int64_t>(integer_value(type, bits)));
}

}  // namespace compiler_test
