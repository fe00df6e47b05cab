// An expression, the function that computes it, and its value on the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/compiler/operations.h"
#include "device/compiler/types.h"

namespace compiler_test {

// An operation on its arguments, an operand of the function, or a constant.
struct Expression {
  Type type;
  const Operation* operation = nullptr;
  std::vector<Expression> arguments{};
  std::optional<std::size_t> operand{};
  Bits constant = 0;

  static Expression of(const Operation& operation, std::vector<Expression> arguments);
  static Expression of_operand(Type type, std::size_t index);
  static Expression of_constant(Type type, Bits value);

  [[nodiscard]] bool is_constant() const { return operation == nullptr && !operand; }
  bool operator==(const Expression& other) const;
};

using Input = std::vector<Bits>;  // A value for each operand.

// None if the behaviour is undefined.
Result evaluate(const Expression& expression, const Input& input);

// The operands are a, b, c and so on.
std::string operand_name(std::size_t index);
std::string source_text(const Expression& expression);

// The expression itself and everything in it, outermost first.
std::vector<const Expression*> subexpressions(const Expression& expression);

// With `to` in the place of each `from`.
Expression replaced(const Expression& expression, const Expression& from, const Expression& to);

// How the operands reach the expression. Each way has its own instructions and registers.
enum class Passing : std::uint8_t { loads, kernel_parameters, call };

inline constexpr std::size_t max_inputs = 32;

// One test of a compiler. The body is defined for each of the inputs.
struct Function {
  Expression body;
  std::vector<Type> operands;
  Passing passing = Passing::loads;
  std::vector<Input> inputs{};
};

// What a compiler made of a function: its result for each input, or else why it has none.
struct Outcome {
  std::vector<Bits> results;
  std::string error{};
};

// The numbers of the inputs whose results are wrong. If it did not compile, that is all of them.
std::vector<std::size_t> wrong_inputs(const Function& function, const Outcome& outcome);

// A function with only the inputs that it got wrong.
struct Fault {
  Function function;
  Outcome outcome;
};

Fault only_inputs(const Function& function, const Outcome& outcome,
                  const std::vector<std::size_t>& numbers);

// The expression, the first input, and the two values.
std::string describe(const Fault& fault);

}  // namespace compiler_test
