// The float operations and conversions whose results are defined to the bit.

#include <cfenv>
#include <cmath>

#include "device/compiler/operations.h"
#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;
using Table = std::vector<Operation>;
using Real = long double;
using Formula = Real (*)(Real, Real, Real);

struct Rounding {
  const char* suffix;
  int mode;
};
constexpr Rounding roundings[] = {
    {"_rn", FE_TONEAREST}, {"_rz", FE_TOWARDZERO}, {"_ru", FE_UPWARD}, {"_rd", FE_DOWNWARD}};

// `compute` is called through a pointer, so the compiler cannot move its work out of the mode.
template <class Value>
Value in_mode(int mode, const std::function<Value()>& compute) {
  std::fesetround(mode);
  const Value value = compute();
  std::fesetround(FE_TONEAREST);
  return value;
}

// Rounding twice can differ from rounding once. It does not if the first rounding is to odd (Boldo
// and Melquiond), which is whichever of the two directed roundings has a last digit of 1.
Real round_to_odd(const std::function<Real()>& compute) {
  const Real below = in_mode(FE_DOWNWARD, compute);
  const Real above = in_mode(FE_UPWARD, compute);
  if (below == above || std::isnan(below)) return compute();  // A zero's sign follows the mode.
  const Real steps = below / (above - below);
  return std::fmod(steps, 2) != 0 ? below : above;
}

Meaning correctly_rounded(Type to, Type from, Formula formula, int mode = FE_TONEAREST) {
  return [=](const Arguments& x) -> Result {
    const std::function<Real()> compute = [&] {
      return formula(real_value(from, x[0]), real_value(from, x[1]), real_value(from, x[2]));
    };
    Real value = in_mode(mode, compute);
    if (mode == FE_TONEAREST) value = round_to_odd(compute);
    return in_mode<Bits>(mode, [&] { return float_bits(to, value); });
  };
}

// Undefined for a value that the integer type cannot hold.
Meaning rounded_to_integer(Type to, Type from, int mode) {
  return [=](const Arguments& x) -> Result {
    const Real whole = in_mode<Real>(mode, [&] { return std::rint(real_value(from, x[0])); });
    const bool fits = whole >= static_cast<Real>(least_integer(to)) &&
                      whole <= static_cast<Real>(greatest_integer(to));
    return fits ? Result{wrapped(to, static_cast<Wide>(whole))} : Result{};
  };
}

Real same(Real a, Real /*b*/, Real /*c*/) { return a; }
Real negative(Real a, Real /*b*/, Real /*c*/) { return -a; }
Real absolute(Real a, Real /*b*/, Real /*c*/) { return std::fabs(a); }
Real sum(Real a, Real b, Real /*c*/) { return a + b; }
Real difference(Real a, Real b, Real /*c*/) { return a - b; }
Real product(Real a, Real b, Real /*c*/) { return a * b; }
Real quotient(Real a, Real b, Real /*c*/) { return a / b; }
Real reciprocal(Real a, Real /*b*/, Real /*c*/) { return 1 / a; }
Real square_root(Real a, Real /*b*/, Real /*c*/) { return std::sqrt(a); }
Real fused(Real a, Real b, Real c) { return std::fma(a, b, c); }
Real lesser(Real a, Real b, Real /*c*/) { return std::fmin(a, b); }
Real greater(Real a, Real b, Real /*c*/) { return std::fmax(a, b); }

// C leaves open which of two zeros is the minimum or the maximum.
Meaning unless_both_zeros(Type type, Formula formula) {
  return [type, meaning = correctly_rounded(type, type, formula)](const Arguments& x) {
    const bool are_zeros = real_value(type, x[0]) == 0 && real_value(type, x[1]) == 0;
    return are_zeros && x[0] != x[1] ? Result{} : meaning(x);
  };
}

// `suffix` ends the names of the type's functions in <cmath>.
void add_standard_arithmetic(Table& table, Type type, const std::string& suffix) {
  const auto add = [&](const char* name, int arity, const std::string& text, int weight,
                       const Meaning& meaning) {
    table.push_back({name, type, std::vector<Type>(arity, type), text, meaning, weight});
  };
  const auto add_function = [&](const char* name, int arity, int weight, const Meaning& meaning) {
    add(name, arity, call_text(name + suffix, arity), weight, meaning);
  };
  const auto rounded = [&](Formula formula) { return correctly_rounded(type, type, formula); };
  add("negate", 1, "(-$0)", 14, rounded(negative));
  add("add", 2, "($0 + $1)", 14, rounded(sum));
  add("subtract", 2, "($0 - $1)", 14, rounded(difference));
  add("multiply", 2, "($0 * $1)", 14, rounded(product));
  add("divide", 2, "($0 / $1)", 3, rounded(quotient));
  add_function("fabs", 1, 12, rounded(absolute));
  add_function("fma", 3, 12, rounded(fused));
  add_function("sqrt", 1, 2, rounded(square_root));
  add_function("fmin", 2, 10, unless_both_zeros(type, lesser));
  add_function("fmax", 2, 10, unless_both_zeros(type, greater));
  add_function("floor", 1, 3, rounded([](Real a, Real, Real) { return std::floor(a); }));
  add_function("ceil", 1, 3, rounded([](Real a, Real, Real) { return std::ceil(a); }));
  add_function("trunc", 1, 3, rounded([](Real a, Real, Real) { return std::trunc(a); }));
  add_function("round", 1, 2, rounded([](Real a, Real, Real) { return std::round(a); }));
  add_function("rint", 1, 3, [type](const Arguments& x) {
    return float_bits(type, std::rint(real_value(type, x[0])));
  });
  add_function("copysign", 2, 4, [type](const Arguments& x) {
    const Real sign = real_value(type, x[1]);
    if (std::isnan(sign)) return Result{};
    return Result{float_bits(type, std::copysign(real_value(type, x[0]), sign))};
  });
}

void add_standard_conversions(Table& table, Type type) {
  const auto add = [&](Type to, Type from, const Meaning& meaning, int weight) {
    table.push_back({"convert", to, {from}, concat(to.name, "($0)"), meaning, weight});
  };
  const Type other = type == f32 ? f64 : f32;
  add(type, other, correctly_rounded(type, other, same), 10);
  add(type, boolean, correctly_rounded(type, boolean, same), 2);
  for (const Type integer : integer_types) {
    add(type, integer, correctly_rounded(type, integer, same), 3);
    add(integer, type, rounded_to_integer(integer, type, FE_TOWARDZERO), 2);
  }
}

void add_intrinsic(Table& table, const std::string& name, Type to, Type from, int arity,
                   const Meaning& meaning, int weight = 1) {
  table.push_back({name, to, std::vector<Type>(arity, from), call_text(name, arity), meaning,
                   weight, oldest_architecture});
}

void add_directed_roundings(Table& table, Type type, const Rounding& rounding) {
  const auto add = [&](const std::string& stem, int arity, Formula formula) {
    add_intrinsic(table, stem + rounding.suffix, type, type, arity,
                  correctly_rounded(type, type, formula, rounding.mode));
  };
  const std::string prefix = type == f32 ? "__f" : "__d";
  add(prefix + "add", 2, sum);
  add(prefix + "sub", 2, difference);
  add(prefix + "mul", 2, product);
  add(prefix + "div", 2, quotient);
  add(prefix + "rcp", 1, reciprocal);
  add(prefix + "sqrt", 1, square_root);
  add(type == f32 ? "__fmaf" : "__fma", 3, fused);

  const char* const name = type == f32 ? "float" : "double";
  const auto add_conversion_from = [&](Type from, const char* from_name) {
    add_intrinsic(table, concat("__", from_name, '2', name, rounding.suffix), type, from, 1,
                  correctly_rounded(type, from, same, rounding.mode));
  };
  if (type == f32) add_conversion_from(f64, "double");
  const std::pair<Type, const char*> integers[] = {
      {i32, "int"}, {u32, "uint"}, {i64, "ll"}, {u64, "ull"}};
  for (const auto& [integer, integer_name] : integers) {
    add_intrinsic(table, concat("__", name, '2', integer_name, rounding.suffix), integer, type, 1,
                  rounded_to_integer(integer, type, rounding.mode));
    if (integer.width > type.digits) add_conversion_from(integer, integer_name);
  }
}

// A NaN's bits are not defined.
void add_bit_casts(Table& table, Type type, Type integer, const char* from_float,
                   const char* to_float) {
  const Meaning meaning = [type](const Arguments& x) {
    return std::isnan(real_value(type, x[0])) ? Result{} : Result{x[0]};
  };
  add_intrinsic(table, from_float, integer, type, 1, meaning, 4);
  add_intrinsic(table, to_float, type, integer, 1, meaning, 4);
}

// NVRTC has no cuda_fp16.h unless the toolkit is installed, so each operation on 16-bit floats is a
// function around its PTX instruction, as in that header.
void add_instruction(Table& table, const std::string& instruction, Type to, Type from, int arity,
                     const Meaning& meaning, int architecture, int weight = 10) {
  const auto operand = [](Type type, const std::string& name) {
    if (type.width == 16) return concat("h\"(", name, type.is_float() ? ".bits)" : ")");
    return concat(type == f32 ? "f" : type == f64 ? "d" : "r", "\"(", name, ')');
  };
  std::string name = instruction;
  for (char& letter : name) letter = letter == '.' ? '_' : letter;
  std::vector<std::string> parameters;
  std::vector<std::string> inputs;
  std::string registers = "%0";
  for (int i = 0; i < arity; ++i) {
    parameters.push_back(concat(from.name, " x", i));
    inputs.push_back('"' + operand(from, concat('x', i)));
    registers += concat(", %", i + 1);
  }
  using test_util::detail::join;
  table.push_back(
      {name, to, std::vector<Type>(arity, from), call_text(name, arity), meaning, weight,
       architecture,
       concat("__device__ inline ", to.name, ' ', name, '(', join(parameters, ", "), ") {\n  ",
              to.name, " y;\n  asm(\"", instruction, ' ', registers, ";\" : \"=", operand(to, "y"),
              " : ", join(inputs, ", "), ");\n  return y;\n}\n")});
}

void add_16_bit_floats(Table& table, Type type) {
  // The first architecture that has an instruction, for each of the two types.
  const auto since = [&](int for_f16, int for_bf16) { return type == f16 ? for_f16 : for_bf16; };
  const auto add = [&](const char* stem, int arity, const Meaning& meaning, int architecture) {
    add_instruction(table, concat(stem, '.', type.name), type, type, arity, meaning, architecture);
  };
  const auto rounded = [&](Formula formula) { return correctly_rounded(type, type, formula); };
  add("add.rn", 2, rounded(sum), since(75, 90));
  add("sub.rn", 2, rounded(difference), since(75, 90));
  add("mul.rn", 2, rounded(product), since(75, 90));
  add("fma.rn", 3, rounded(fused), since(75, 80));
  add("neg", 1, rounded(negative), since(75, 80));
  add("abs", 1, rounded(absolute), since(75, 80));
  add("min", 2, unless_both_zeros(type, lesser), 80);
  add("max", 2, unless_both_zeros(type, greater), 80);

  const std::pair<Type, const char*> others[] = {{f32, "f32"}, {f64, "f64"}, {i16, "s16"},
                                                 {u16, "u16"}, {i32, "s32"}, {u32, "u32"}};
  for (const auto& [other, ptx_name] : others) {
    const int weight = other == f32 ? 10 : 2;
    add_instruction(table, concat("cvt.rn.", type.name, '.', ptx_name), type, other, 1,
                    correctly_rounded(type, other, same), since(75, other == f32 ? 80 : 90),
                    weight);
    add_instruction(table, concat(other.is_float() ? "cvt." : "cvt.rzi.", ptx_name, '.', type.name),
                    other, type, 1,
                    other.is_float() ? correctly_rounded(other, type, same)
                                     : rounded_to_integer(other, type, FE_TOWARDZERO),
                    since(75, 90), weight / 2);
  }
}

}  // namespace

std::vector<Operation> float_operations() {
  Table table;
  add_standard_arithmetic(table, f32, "f");
  add_standard_arithmetic(table, f64, "");
  for (const Type type : {f32, f64}) {
    add_standard_conversions(table, type);
    for (const Rounding& rounding : roundings) add_directed_roundings(table, type, rounding);
  }
  add_bit_casts(table, f32, u32, "__float_as_uint", "__uint_as_float");
  add_bit_casts(table, f64, i64, "__double_as_longlong", "__longlong_as_double");
  add_16_bit_floats(table, f16);
  add_16_bit_floats(table, bf16);
  return table;
}

}  // namespace compiler_test
