// C++'s own integer operations and conversions. They are evaluated in 128 bits, so that the host's
// compiler is not asked the question that the GPU's is.

#include <algorithm>

#include "device/compiler/operations.h"
#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;
using Exact = std::optional<Wide>;

// C++ computes with a narrower type as an int.
Type promoted(Type type) { return type.width < 32 ? i32 : type; }

// An operation whose arguments and result are of one type.
Operation arithmetic(const char* name, Type type, int arity, const std::string& text, int weight,
                     const std::function<Exact(Wide, Wide)>& exact) {
  const Type wide = promoted(type);
  const Meaning meaning = [=](const Arguments& x) -> Result {
    const Exact value = exact(integer_value(type, x[0]), integer_value(type, x[1]));
    if (!value) return {};
    if (wide.is_signed() && integer_value(wide, wrapped(wide, *value)) != *value) return {};
    return wrapped(type, *value);
  };
  return {
      name,    type,  std::vector<Type>(arity, type), concat(wide == type ? "" : type.name, text),
      meaning, weight};
}

void add_arithmetic(std::vector<Operation>& table, Type type) {
  const auto add = [&](const char* name, int arity, const std::string& text, int weight,
                       const std::function<Exact(Wide, Wide)>& exact) {
    table.push_back(arithmetic(name, type, arity, text, weight, exact));
  };
  const Type wide = promoted(type);
  const auto call = [&](const char* text) { return wide == type ? text : concat('(', text, ')'); };
  add("negate", 1, "(-$0)", 12, [](Wide a, Wide) { return -a; });
  add("not", 1, "(~$0)", 8, [](Wide a, Wide) { return ~a; });
  add("add", 2, "($0 + $1)", 14, [](Wide a, Wide b) { return a + b; });
  add("subtract", 2, "($0 - $1)", 14, [](Wide a, Wide b) { return a - b; });
  add("and", 2, "($0 & $1)", 10, [](Wide a, Wide b) { return a & b; });
  add("or", 2, "($0 | $1)", 8, [](Wide a, Wide b) { return a | b; });
  add("xor", 2, "($0 ^ $1)", 8, [](Wide a, Wide b) { return a ^ b; });
  add("min", 2, call("min($0, $1)"), 12, [](Wide a, Wide b) { return std::min(a, b); });
  add("max", 2, call("max($0, $1)"), 12, [](Wide a, Wide b) { return std::max(a, b); });
  if (type.is_signed()) {
    add("abs", 1, call("abs($0)"), 10, [](Wide a, Wide) { return a < 0 ? -a : a; });
  }
  // The product of two u64 may not fit in a Wide, and only its low 64 bits count.
  add("multiply", 2, "($0 * $1)", 10, [type](Wide a, Wide b) {
    return type == u64 ? ((a * (b >> 32) & 0xFFFFFFFF) << 32) + a * (b & 0xFFFFFFFF) : a * b;
  });

  const auto can_divide = [wide](Wide a, Wide b) {
    return b != 0 && a / b <= greatest_integer(wide);
  };
  add("divide", 2, "($0 / $1)", 4,
      [=](Wide a, Wide b) { return can_divide(a, b) ? Exact{a / b} : Exact{}; });
  add("remainder", 2, "($0 % $1)", 4,
      [=](Wide a, Wide b) { return can_divide(a, b) ? Exact{a % b} : Exact{}; });

  const int last_bit = wide.width - 1;
  add("shift_right", 2, concat("($0 >> ($1 & ", last_bit, "))"), 10,
      [=](Wide a, Wide b) { return a >> (b & last_bit); });
  add("shift_left", 2, concat("($0 << ($1 & ", last_bit, "))"), 10,
      [=](Wide a, Wide b) { return a >= 0 ? Exact{a << (b & last_bit)} : Exact{}; });
}

Operation conversion(Type to, Type from) {
  const Meaning meaning = [=](const Arguments& x) {
    return to == boolean ? Bits{x[0] != 0} : wrapped(to, integer_value(from, x[0]));
  };
  return {"convert", to, {from}, concat(to.name, "($0)"), meaning, to == boolean ? 1 : 7};
}

}  // namespace

std::vector<Operation> integer_operations() {
  std::vector<Operation> table;
  for (const Type type : integer_types) {
    add_arithmetic(table, type);
    table.push_back(conversion(type, boolean));
    table.push_back(conversion(boolean, type));
    for (const Type from : integer_types) {
      if (from != type) table.push_back(conversion(type, from));
    }
  }
  return table;
}

}  // namespace compiler_test
