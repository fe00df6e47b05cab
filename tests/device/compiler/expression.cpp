#include "device/compiler/expression.h"

#include <utility>

#include "test_util/text.h"

namespace compiler_test {

using test_util::concat;

Expression Expression::of(const Operation& operation, std::vector<Expression> arguments) {
  return {operation.type, &operation, std::move(arguments)};
}

Expression Expression::of_operand(Type type, std::size_t index) {
  return {type, nullptr, {}, index};
}

Expression Expression::of_constant(Type type, Bits value) { return {type, nullptr, {}, {}, value}; }

bool Expression::operator==(const Expression& other) const {
  return type == other.type && operation == other.operation && operand == other.operand &&
         constant == other.constant && arguments == other.arguments;
}

Result evaluate(const Expression& expression, const Input& input) {
  const Operation* const operation = expression.operation;
  if (operation == nullptr) {
    return expression.operand ? input[*expression.operand] : expression.constant;
  }
  Arguments values{};
  for (std::size_t i = 0; i < expression.arguments.size(); ++i) {
    const bool is_not_taken = operation->control == Control::choice && i == (values[0] ? 2 : 1);
    if (is_not_taken) continue;
    const Result value = evaluate(expression.arguments[i], input);
    if (!value) return {};
    values[i] = *value;
  }
  return operation->meaning(values);
}

std::string operand_name(std::size_t index) { return {static_cast<char>('a' + index)}; }

std::string source_text(const Expression& expression) {
  if (expression.operand) return operand_name(*expression.operand);
  if (expression.is_constant()) return literal(expression.type, expression.constant);
  std::string text = expression.operation->text;
  for (std::size_t i = 0; i < expression.arguments.size(); ++i) {
    text.replace(text.find(concat('$', i)), 2, source_text(expression.arguments[i]));
  }
  return text;
}

std::vector<const Expression*> subexpressions(const Expression& expression) {
  std::vector<const Expression*> all{&expression};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Expression& argument : all[i]->arguments) all.push_back(&argument);
  }
  return all;
}

Expression replaced(const Expression& expression, const Expression& from, const Expression& to) {
  if (expression == from) return to;
  Expression copy = expression;
  for (Expression& argument : copy.arguments) argument = replaced(argument, from, to);
  return copy;
}

std::vector<std::size_t> wrong_inputs(const Function& function, const Outcome& outcome) {
  std::vector<std::size_t> numbers;
  for (std::size_t i = 0; i < function.inputs.size(); ++i) {
    const Result right = evaluate(function.body, function.inputs[i]);
    const bool is_right = right && outcome.error.empty() &&
                          is_same_result(function.body.type, outcome.results.at(i), *right);
    if (!is_right) numbers.push_back(i);
  }
  return numbers;
}

Fault only_inputs(const Function& function, const Outcome& outcome,
                  const std::vector<std::size_t>& numbers) {
  Fault fault{{function.body, function.operands, function.passing}, {{}, outcome.error}};
  for (const std::size_t number : numbers) {
    fault.function.inputs.push_back(function.inputs[number]);
    if (outcome.error.empty()) fault.outcome.results.push_back(outcome.results[number]);
  }
  return fault;
}

std::string describe(const Fault& fault) {
  const auto& [function, outcome] = fault;
  const std::string expression = source_text(function.body);
  if (!outcome.error.empty()) return concat(expression, " does not compile: ", outcome.error);
  const Input& input = function.inputs.front();
  const Type type = function.body.type;
  std::string text =
      concat(expression, " gives ", describe(type, outcome.results.front()), " and not ",
             describe(type, evaluate(function.body, input).value_or(0)));
  for (std::size_t i = 0; i < input.size(); ++i) {
    text += concat(i == 0 ? ", for " : ", ", function.operands[i].name, ' ', operand_name(i), " = ",
                   describe(function.operands[i], input[i]));
  }
  if (function.passing == Passing::kernel_parameters) text += ", as a kernel's parameters";
  if (function.passing == Passing::call) text += ", in a function that is not inlined";
  return text;
}

}  // namespace compiler_test
