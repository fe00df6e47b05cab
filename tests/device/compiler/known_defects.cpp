#include "device/compiler/known_defects.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <regex>
#include <string>
#include <vector>

namespace compiler_test {
namespace {

// One wrong result.
struct Sighting {
  const Function& function;
  const Input& input;
  Bits result;

  [[nodiscard]] Bits bits_of(const Expression& part) const {
    return evaluate(part, input).value_or(0);
  }
  [[nodiscard]] Wide integer_of(const Expression& part) const {
    return integer_value(part.type, bits_of(part));
  }
  [[nodiscard]] long double real_of(const Expression& part) const {
    return real_value(part.type, bits_of(part));
  }

  // Whether the function would give this result if `part` had this value.
  [[nodiscard]] bool follows_from(const Expression& part, Wide value) const {
    const Expression wrong_part = Expression::of_constant(part.type, wrapped(part.type, value));
    const Result predicted = evaluate(replaced(function.body, part, wrong_part), input);
    return predicted && is_same_result(function.body.type, *predicted, result);
  }
};

// Whether the whole name of its operation matches the regular expression.
bool is(const Expression& part, const char* names) {
  return part.operation != nullptr && std::regex_match(part.operation->name, std::regex(names));
}

template <class Predicate>
bool any_part(const Expression& whole, const Predicate& holds) {
  const auto parts = subexpressions(whole);
  return std::any_of(parts.begin(), parts.end(), [&](const auto* part) { return holds(*part); });
}

bool contains(const Expression& whole, const char* names) {
  return any_part(whole, [&](const Expression& part) { return is(part, names); });
}

// What the compiler may turn into a negation: 0 - x, x * -4, ~x + 1 and the like.
bool may_be_negation(const Expression& part) {
  if (is(part, "convert|shift_left")) return may_be_negation(part.arguments[0]);
  if (is(part, "add")) return contains(part, "not|negate|subtract");
  if (is(part, "not")) return contains(part, "add|subtract");
  if (is(part, "abs")) return contains(part, "or");  // Of a value that is surely negative.
  return is(part, "negate|subtract|multiply|divide|__u?mul24|repeat_subtract");
}

// A negation of 8 or 16 bits is done in 32, and its user takes that result as it is.
bool negation_keeps_carry(const Sighting& seen, const Expression& user) {
  const auto widened = [](Type type) { return type.is_integer() && type.width < 32 ? i32 : type; };
  std::vector<Type> types;
  Arguments values{};
  bool has_carry = false;
  for (const Expression& argument : user.arguments) {
    Wide value = seen.bits_of(argument);
    if (widened(argument.type) != argument.type) {
      const Type type = argument.type.width == 8 ? i8 : i16;
      const auto is_least = [&](const Expression& part) {
        return integer_value(type, seen.bits_of(part)) == least_integer(type);
      };
      value = integer_value(type, value);
      if (may_be_negation(argument) && is_least(argument)) {
        value = -value;
        has_carry = true;
      } else if (is(argument, "add") && is_least(argument.arguments[0]) &&
                 is_least(argument.arguments[1])) {  // a + b == 0 becomes a == -b.
        value = 2 * least_integer(type);
        has_carry = true;
      }
    }
    values[types.size()] = wrapped(widened(argument.type), value);
    types.push_back(widened(argument.type));
  }
  if (!has_carry) return false;
  // Only a conversion from i32 to itself is missing.
  const Operation* const wide = find_operation(user.operation->name, widened(user.type), types);
  const Result value = wide != nullptr ? wide->meaning(values) : values[0];
  return value && seen.follows_from(user, *value);
}

// Two minima or maxima become one instruction, which drops the sign of an argument.
bool extreme_drops_negation(const Sighting& seen, const Expression& extreme) {
  constexpr const char* of_two = "min|max";
  constexpr const char* of_more = "repeat_(min|max)|__vi(min3|max3|addmin|addmax)_s32(_relu)?";
  if (extreme.type != i32 || !(is(extreme, of_two) || is(extreme, of_more))) return false;
  const bool is_one_of_several = any_part(seen.function.body, [&](const Expression& part) {
    return is(part, of_more) || (is(part, of_two) && !(part == extreme));
  });
  return is_one_of_several &&
         std::any_of(extreme.arguments.begin(), extreme.arguments.end(), [&](const auto& argument) {
           return may_be_negation(argument) &&
                  seen.follows_from(argument, -seen.integer_of(argument));
         });
}

bool mul24_overflows(const Sighting& seen, const Expression& product) {
  if (!is(product, "__mul24") || product == seen.function.body) return false;
  Wide exact = 1;
  for (const Expression& factor : product.arguments) {
    exact *= integer_value({"", Kind::signed_integer, 24, 0}, seen.bits_of(factor) & 0xFFFFFFU);
  }
  return exact != seen.integer_of(product);
}

// The compiler may see that a longer expression, such as a ^ (a ^ b), is an operand.
bool has_value_of_operand(const Sighting& seen, const Expression& part) {
  return any_part(part, [&](const Expression& leaf) {
    return leaf.operand && leaf.type == part.type && seen.bits_of(leaf) == seen.bits_of(part);
  });
}

// An unsigned widening of a negative argument of a function that is not inlined.
bool widens_negative_argument(const Sighting& seen, const Expression& part) {
  if (seen.function.passing != Passing::call || !is(part, "convert") ||
      part.type.kind != Kind::unsigned_integer || part.type.width > 32) {
    return false;
  }
  const Expression& argument = part.arguments[0];
  return has_value_of_operand(seen, argument) && argument.type.is_signed() &&
         argument.type.width < part.type.width && seen.integer_of(argument) < 0;
}

// What follows such a widening takes the value as still signed.
bool argument_keeps_sign_as_float(const Sighting& seen, const Expression& user) {
  if (!user.type.is_float() || user.arguments.size() != 1) return false;
  const Expression& widened = user.arguments[0];
  return widens_negative_argument(seen, widened) &&
         seen.follows_from(user, float_bits(user.type, seen.real_of(widened.arguments[0])));
}

bool argument_keeps_sign_as_u16(const Sighting& seen, const Expression& user) {
  return !user.type.is_float() &&
         std::any_of(user.arguments.begin(), user.arguments.end(), [&](const Expression& widened) {
           return widened.type == u16 && widens_negative_argument(seen, widened);
         });
}

// -x is ~x + 1, so the constant that gets lost is the 1, or else a constant x.
bool packed_sum_drops_constant(const Sighting& seen, const Expression& sum) {
  if (!is(sum, "__v(add|sub|neg|negss)2") || sum == seen.function.body) return false;
  if (!is(sum, "__vadd2") && seen.follows_from(sum, seen.integer_of(sum) - 1)) return true;
  return std::any_of(sum.arguments.begin(), sum.arguments.end(), [&](const Expression& argument) {
    const Wide as_if = sum.arguments.size() == 1 ? -1 : 0;
    return argument.is_constant() && seen.follows_from(argument, as_if);
  });
}

// The upper half of a packed result is then arbitrary, but the lower half must be right.
bool parameter_gains_upper_half(const Sighting& seen, const Expression& packed) {
  const auto is_widened_short = [](const Expression& part) {
    return is(part, "convert") && part.type.width == 32 && part.arguments[0].type == u16;
  };
  if (seen.function.passing != Passing::kernel_parameters || !is(packed, "__v.*2(_relu)?") ||
      !any_part(packed, is_widened_short)) {
    return false;
  }
  const Bits lower = seen.bits_of(packed) & 0xFFFFU;
  for (Bits step = 0; step <= 0xFFFF; ++step) {
    const Bits upper = (seen.result >> 16U) + step;  // The likeliest comes first.
    if (seen.follows_from(packed, upper << 16U | lower)) return true;
  }
  return false;
}

bool relu_is_compared_with_own_argument(const Sighting& seen, const Expression& comparison) {
  if (comparison.type != boolean || comparison.arguments.size() != 2) return false;
  for (const int side : {0, 1}) {
    const Expression& extreme = comparison.arguments[side];
    const auto& own = extreme.arguments;
    if (is(extreme, "__vi.*_s32_relu") &&
        std::count(own.begin(), own.end(), comparison.arguments[1 - side]) > 0) {
      return seen.follows_from(comparison, 1 - seen.bits_of(comparison));
    }
  }
  return false;
}

bool absolute_nan_is_ordered(const Sighting& seen, const Expression& comparison) {
  if (!is(comparison, "(less|greater)(_equal)?")) return false;
  for (const int side : {0, 1}) {
    const Expression& size = comparison.arguments[side];
    const Expression& bound = comparison.arguments[1 - side];
    if (is(size, "fabs") && std::isnan(seen.real_of(size)) && bound.is_constant() &&
        seen.real_of(bound) <= 0) {
      return seen.follows_from(size, 0) || seen.follows_from(size, float_bits(size.type, 1));
    }
  }
  return false;
}

// The constant -0 is taken for a value that is not negative.
bool absolute_zero_keeps_sign(const Sighting& seen, const Expression& size) {
  if (!is(size, "fabs") || seen.bits_of(size) != 0) return false;
  const Expression negative_zero = Expression::of_constant(size.type, float_bits(size.type, -0.0L));
  return any_part(size, [&](const Expression& part) { return part == negative_zero; }) &&
         seen.follows_from(size, negative_zero.constant);
}

bool negated_zero_loses_sign(const Sighting& seen, const Expression& negation) {
  return is(negation, "neg_b?f16") && seen.bits_of(negation.arguments[0]) == 0 &&
         seen.follows_from(negation, 0);
}

bool loop_drops_high_products(const Sighting& seen, const Expression& loop) {
  if (!is(loop, "repeat_add") || !is(loop.arguments[1], "__u?mulhi")) return false;
  const Wide iterations = seen.integer_of(loop.arguments[2]) & max_iterations;
  for (Wide done = 1; done < iterations; ++done) {
    if (seen.follows_from(loop.arguments[2], done)) return true;
  }
  return false;
}

// Two like operations become one on a pair, which reads a value after a select has replaced it.
bool paired_halves_read_late(const Sighting& seen, const Expression& user) {
  if (user.arguments.size() < 2) return false;
  const Expression& first = user.arguments[0];
  if (!first.type.is_float() || first.type.width != 16 || first.operation == nullptr ||
      first.operation != user.arguments[1].operation) {
    return false;
  }
  return any_part(user, [&](const Expression& choice) {
    return is(choice, "select|branch") &&
           (seen.follows_from(choice.arguments[1], seen.bits_of(choice)) ||
            seen.follows_from(choice.arguments[2], seen.bits_of(choice)));
  });
}

bool signed_shift_becomes_rotation(const Sighting& seen, const Expression& shift) {
  if (shift.type != i64 || !is(shift, "shift_right") || !shift.arguments[1].is_constant()) {
    return false;
  }
  const Bits logical = seen.bits_of(shift.arguments[0]) >> (seen.bits_of(shift.arguments[1]) & 63U);
  return contains(seen.function.body, "add") && seen.follows_from(shift, logical);
}

// A choice between -1 and -0 becomes a conversion of the integer -1 or 0.
bool selected_zero_loses_sign(const Sighting& seen, const Expression& part) {
  const auto is_constant = [&](const Expression& each, long double value) {
    return each.is_constant() && each.constant == float_bits(part.type, value);
  };
  if (!part.type.is_float() || seen.bits_of(part) != float_bits(part.type, -0.0L)) return false;
  const auto& arms = part.arguments;
  const bool is_choice =
      is(part, "select|branch") && ((is_constant(arms[1], -1) && is_constant(arms[2], -0.0L)) ||
                                    (is_constant(arms[2], -1) && is_constant(arms[1], -0.0L)));
  const bool is_negated_bool =
      is(part, "negate") && is(arms[0], "convert") && arms[0].arguments[0].type == boolean;
  return (is_choice || is_negated_bool) && seen.follows_from(part, 0);
}

// Of a float's two roundings to an integer, only the second is done.
bool first_rounding_is_lost(const Sighting& seen, const Expression& second) {
  const auto is_conversion = [](const Expression& part, bool to_float) {
    return is(part, "convert|__[a-z]+2[a-z]+_r[nzud]") && part.type.is_float() == to_float &&
           part.arguments[0].type.is_float() != to_float;
  };
  if (!is_conversion(second, false)) return false;
  const Expression& back = second.arguments[0];
  if (!is_conversion(back, true) || !is_conversion(back.arguments[0], false)) return false;
  const Expression& unrounded = back.arguments[0].arguments[0];
  return unrounded.type == back.type && seen.follows_from(back, seen.bits_of(unrounded));
}

struct KnownDefect {  // NOLINT(clang-analyzer-optin.performance.Padding): the order reads best.
  int number;
  bool (*strikes_at)(const Sighting&, const Expression&);
  Evidence evidence = Evidence::predicted_value;
};

constexpr KnownDefect known_defects[] = {
    {44, extreme_drops_negation},
    {45, negation_keeps_carry},
    {46, mul24_overflows, Evidence::pattern},
    {47, argument_keeps_sign_as_float},
    {47, argument_keeps_sign_as_u16, Evidence::pattern},
    {48, packed_sum_drops_constant},
    {49, parameter_gains_upper_half},
    {50, relu_is_compared_with_own_argument, Evidence::pattern},
    {51, loop_drops_high_products},
    {52, signed_shift_becomes_rotation},
    {53, absolute_nan_is_ordered},
    {54, absolute_zero_keeps_sign},
    {55, negated_zero_loses_sign},
    {56, paired_halves_read_late},
    {60, selected_zero_loses_sign},
    {61, first_rounding_is_lost}};

bool explains(const KnownDefect& defect, const Fault& fault) {
  for (std::size_t i = 0; i < fault.function.inputs.size(); ++i) {
    const Sighting seen{fault.function, fault.function.inputs[i], fault.outcome.results[i]};
    const auto strikes = [&](const Expression& part) { return defect.strikes_at(seen, part); };
    if (!any_part(fault.function.body, strikes)) return false;
  }
  return true;
}

}  // namespace

std::optional<int> known_defect_in(const Fault& fault, Evidence needed) {
  if (!fault.outcome.error.empty()) return {};
  for (const KnownDefect& defect : known_defects) {
    if (defect.evidence >= needed && explains(defect, fault)) return defect.number;
  }
  return {};
}

bool may_have_defect(int cuda_version, int number) {
  // A reproducer that is mended says little of its variants. A search of 13.5 finds none of these.
  constexpr int mended[] = {44, 45, 46, 48, 49, 50, 51, 52};
  return cuda_version < 13050 || std::count(std::begin(mended), std::end(mended), number) == 0;
}

}  // namespace compiler_test
