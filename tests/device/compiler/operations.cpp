// The whole table, and the operations that every type has: comparisons, choices and loops.
#include "device/compiler/operations.h"

#include <deque>

#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;
using Table = std::deque<Operation>;  // Adding to it moves no operation.

template <class Compare>
void add_comparison(Table& table, Type type, const char* name, const char* symbol) {
  table.push_back({name,
                   boolean,
                   {type, type},
                   concat("($0 ", symbol, " $1)"),
                   [type](const Arguments& x) {
                     return Compare{}(real_value(type, x[0]), real_value(type, x[1]));
                   },
                   type.width >= 32 ? 3 : 1});
}

void add_comparisons(Table& table, Type type) {
  add_comparison<std::less<>>(table, type, "less", "<");
  add_comparison<std::less_equal<>>(table, type, "less_equal", "<=");
  add_comparison<std::greater<>>(table, type, "greater", ">");
  add_comparison<std::greater_equal<>>(table, type, "greater_equal", ">=");
  add_comparison<std::equal_to<>>(table, type, "equal", "==");
  add_comparison<std::not_equal_to<>>(table, type, "not_equal", "!=");
}

void add_logic(Table& table) {
  const auto add = [&](const char* name, int arity, const char* text, const Meaning& meaning) {
    table.push_back({name, boolean, std::vector<Type>(arity, boolean), text, meaning, 10});
  };
  add("not", 1, "(!$0)", [](const Arguments& x) { return x[0] ^ 1U; });
  add("and", 2, "($0 && $1)", [](const Arguments& x) { return x[0] & x[1]; });
  add("or", 2, "($0 || $1)", [](const Arguments& x) { return x[0] | x[1]; });
  add("xor", 2, "($0 != $1)", [](const Arguments& x) { return x[0] ^ x[1]; });
}

void add_choices(Table& table, Type type) {
  Operation choice{"select",
                   type,
                   {boolean, type, type},
                   "($0 ? $1 : $2)",
                   [](const Arguments& x) { return x[0] != 0 ? x[1] : x[2]; },
                   20};
  choice.control = Control::choice;
  table.push_back(choice);

  // The empty asm keeps the front end from making a select of it.
  choice.name = "branch";
  choice.text = R"([&] { if ($0) { asm volatile(""); return $1; } return $2; }())";
  choice.weight = 8;
  table.push_back(choice);
}

// repeat(first, step, count) is body(... body(body(first, step), step) ..., step).
Operation loop_over(const Operation& body) {
  const char* const type = body.type.name;
  std::string text = body.text;
  text.replace(text.find("$0"), 2, "x");
  text.replace(text.find("$1"), 2, "y");
  Operation loop = body;
  loop.name = "repeat_" + body.name;
  loop.parameters.push_back(u32);
  loop.text = concat("[](", type, " x, ", type, " y, u32 n) { for (n &= ", max_iterations,
                     "; n > 0; --n) x = ", text, "; return x; }($0, $1, $2)");
  loop.meaning = [&body](const Arguments& x) {
    Result value = x[0];
    for (Bits n = x[2] & max_iterations; n > 0 && value; --n) value = body.meaning({*value, x[1]});
    return value;
  };
  loop.weight = 1;
  loop.control = Control::loop;
  loop.loop_body = &body;
  return loop;
}

Table make_table() {
  Table table;
  for (const auto& part : {integer_operations(), integer_intrinsics(), float_operations()}) {
    table.insert(table.end(), part.begin(), part.end());
  }
  for (std::size_t i = 0, count = table.size(); i < count; ++i) {
    const Operation& body = table[i];
    const bool is_common = body.weight > 4;
    if (is_common && body.parameters == std::vector<Type>(2, body.type)) {
      table.push_back(loop_over(body));
    }
  }
  for (const Type type : {i8, u8, i16, u16, i32, u32, i64, u64, f32, f64}) {
    add_comparisons(table, type);
    add_choices(table, type);
  }
  add_choices(table, f16);
  add_choices(table, bf16);
  add_logic(table);
  return table;
}

}  // namespace

const std::vector<const Operation*>& all_operations() {
  static const Table table = make_table();
  static const std::vector<const Operation*> operations = [] {
    std::vector<const Operation*> pointers;
    for (const Operation& operation : table) pointers.push_back(&operation);
    return pointers;
  }();
  return operations;
}

std::string call_text(const std::string& function, int arity) {
  std::string text = function + "($0";
  for (int i = 1; i < arity; ++i) text += concat(", $", i);
  return text + ')';
}

const Operation* find_operation(const std::string& name, Type type,
                                const std::vector<Type>& parameters) {
  for (const Operation* each : all_operations()) {
    if (each->type == type && each->parameters == parameters && each->name == name) return each;
  }
  return nullptr;
}

}  // namespace compiler_test
