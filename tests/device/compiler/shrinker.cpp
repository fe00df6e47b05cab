#include "device/compiler/shrinker.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

namespace compiler_test {
namespace {

constexpr std::size_t candidates_at_once = 12;
constexpr std::size_t max_operands = 'm' - 'a' + 1;  // A loop's own variables are n, x and y.

// Every step must lower this, so shrinking ends. A loop counts for more than its first iterations.
// Of two equally long expressions, the one with more distinct operands is the more general.
auto complexity(const Function& function) {
  int operations = 0;
  int constants = 0;
  int leaves = 0;
  for (const Expression* each : subexpressions(function.body)) {
    if (each->operation == nullptr) {
      ++leaves;
      constants += each->is_constant() ? 1 : 0;
    } else if (each->operation->control == Control::loop) {
      operations += 2 * max_iterations + 1;
    } else {
      operations += each->operation->name == "branch" ? 3 : 2;
    }
  }
  return std::tuple(operations, leaves, constants, -static_cast<int>(function.operands.size()),
                    function.passing != Passing::loads);
}

// Numbers the operands in the order of their first use, and drops the unused ones.
void renumber(Expression& expression, std::vector<std::size_t>& old_numbers) {
  if (expression.operand) {
    const auto found = std::find(old_numbers.begin(), old_numbers.end(), *expression.operand);
    const std::size_t number = found - old_numbers.begin();
    if (found == old_numbers.end()) old_numbers.push_back(*expression.operand);
    expression.operand = number;
  }
  for (Expression& argument : expression.arguments) renumber(argument, old_numbers);
}

Function with_body(const Function& function, Expression body) {
  std::vector<std::size_t> old_numbers;
  renumber(body, old_numbers);
  Function result{
      std::move(body), {}, function.passing, std::vector<Input>(function.inputs.size())};
  for (const std::size_t number : old_numbers) {
    result.operands.push_back(function.operands[number]);
    for (std::size_t i = 0; i < result.inputs.size(); ++i) {
      result.inputs[i].push_back(function.inputs[i][number]);
    }
  }
  return result;
}

// With `to` in the place of this one occurrence.
Expression replaced_once(const Expression& expression, const Expression* place,
                         const Expression& to) {
  if (&expression == place) return to;
  Expression copy = expression;
  for (std::size_t i = 0; i < copy.arguments.size(); ++i) {
    copy.arguments[i] = replaced_once(expression.arguments[i], place, to);
  }
  return copy;
}

// What could stand for `part`, other than a new operand. `input` shows the fault.
std::vector<Expression> simpler_forms(const Expression& part, const Input& input) {
  std::vector<Expression> forms;
  if (part.operation == nullptr) return forms;
  for (const Expression* inner : subexpressions(part)) {
    if (inner->type == part.type) {
      forms.push_back(*inner);
    } else if (const Operation* convert = find_operation("convert", part.type, {inner->type})) {
      forms.push_back(Expression::of(*convert, {*inner}));
    }
  }
  const Result value = evaluate(part, input);
  if (value && std::isfinite(real_value(part.type, *value))) {
    forms.push_back(Expression::of_constant(part.type, *value));
  }
  const Operation& operation = *part.operation;
  if (operation.control == Control::loop) {
    Expression unrolled = part.arguments[0];
    for (unsigned i = 0; i < max_iterations; ++i) {
      unrolled = Expression::of(*operation.loop_body, {unrolled, part.arguments[1]});
      forms.push_back(unrolled);
    }
  } else if (operation.name == "branch") {
    const Operation* const select = find_operation("select", part.type, operation.parameters);
    forms.push_back(Expression::of(*select, part.arguments));
  }
  return forms;
}

// Each function that is one step away, smallest first.
std::vector<Function> candidates(const Function& function) {
  std::map<std::pair<decltype(complexity(function)), std::string>, Function> found;
  const auto consider = [&](const Function& base, const Expression& body) {
    Function candidate = with_body(base, body);
    const auto size = complexity(candidate);
    if (size >= complexity(function) || candidate.operands.size() > max_operands) return;
    std::string text = source_text(candidate.body);
    for (const Type type : candidate.operands) text += type.name;
    found.emplace(std::pair(size, text), std::move(candidate));
  };

  Function loaded = function;
  loaded.passing = Passing::loads;
  consider(loaded, function.body);
  for (const Expression* part : subexpressions(function.body)) {
    consider(function, *part);

    // A new operand, which has the values that the part had.
    Function wider = function;
    wider.operands.push_back(part->type);
    for (Input& input : wider.inputs) input.push_back(evaluate(*part, input).value_or(0));
    std::vector<Expression> forms = simpler_forms(*part, function.inputs.front());
    forms.push_back(Expression::of_operand(part->type, function.operands.size()));
    for (const Expression& form : forms) {
      consider(wider, replaced(function.body, *part, form));
      consider(wider, replaced_once(function.body, part, form));
    }
  }

  std::vector<Function> all;
  all.reserve(found.size());
  for (auto& [key, candidate] : found) all.push_back(std::move(candidate));
  return all;
}

// A fault, and the number that each of its inputs had before shrinking began.
struct Step {
  Fault fault;
  std::vector<std::size_t> origins;
};

Step on_defined_inputs(Function function, const std::vector<std::size_t>& origins) {
  const std::vector<Input> inputs = std::exchange(function.inputs, {});
  Step step{{std::move(function), {}}, {}};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!evaluate(step.fault.function.body, inputs[i])) continue;
    step.fault.function.inputs.push_back(inputs[i]);
    step.origins.push_back(origins[i]);
  }
  return step;
}

std::optional<Step> next_step(const Step& step, const Compiler& compiler) {
  const std::vector<Function> all = candidates(step.fault.function);
  for (auto next = all.begin(); next != all.end();) {
    std::vector<Function> batch;
    std::vector<std::vector<std::size_t>> origins;
    for (; next != all.end() && batch.size() < candidates_at_once; ++next) {
      Step tried = on_defined_inputs(*next, step.origins);
      if (tried.origins.empty()) continue;
      batch.push_back(std::move(tried.fault.function));
      origins.push_back(std::move(tried.origins));
    }
    if (batch.empty()) break;
    const std::vector<Outcome> outcomes = compiler(batch);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      std::vector<std::size_t> wrong = wrong_inputs(batch[i], outcomes[i]);
      if (wrong.empty() || outcomes[i].error.empty() != step.fault.outcome.error.empty()) continue;
      const Fault fault = only_inputs(batch[i], outcomes[i], wrong);
      for (std::size_t& number : wrong) number = origins[i][number];
      return Step{fault, wrong};
    }
  }
  return {};
}

}  // namespace

std::vector<Fault> shrink(const Fault& fault, const Compiler& compiler) {
  std::vector<std::size_t> remaining(fault.function.inputs.size());
  std::iota(remaining.begin(), remaining.end(), 0);
  std::vector<Fault> smallest;
  while (!remaining.empty()) {
    Step step{only_inputs(fault.function, fault.outcome, remaining), remaining};
    while (std::optional<Step> next = next_step(step, compiler)) step = std::move(*next);
    smallest.push_back(step.fault);
    for (const std::size_t origin : step.origins) {
      remaining.erase(std::find(remaining.begin(), remaining.end(), origin));
    }
  }
  return smallest;
}

}  // namespace compiler_test
