#include "device/compiler/generator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace compiler_test {
namespace {

using test_util::Random;
using Operations = std::vector<const Operation*>;

constexpr std::size_t max_operands = 4;
constexpr std::size_t max_operations = 9;

template <class T>
const T& any_of(const std::vector<T>& values, Random& random) {
  return values[random.below(values.size())];
}

// A compiler's faults lie in the patterns that it rewrites, and most patterns repeat an operation,
// an operand or a whole subexpression. So each of those is reused far more often than by chance.
class Builder {
 public:
  Builder(const Operations& operations, Random& random)
      : operations_(operations), random_(random) {}

  Function build() {
    const std::vector<Type> types{i8,  u8,  i16, i16, u16, i32, i32, i32,  i32, i32, u32, u32,
                                  u32, u32, i64, i64, u64, u64, f16, bf16, f32, f32, f64};
    const Type type = any_of(types, random_);
    Expression body = expression(type, 2 + random_.below(max_operations - 1));
    return {std::move(body), operands_, static_cast<Passing>(random_.below(3))};
  }

 private:
  // With about so many operations.
  Expression expression(Type type, std::size_t size) {
    if (size == 0) return leaf(type);
    const Operation& operation = choose_operation(type);
    std::vector<std::size_t> sizes(operation.parameters.size());
    for (std::size_t i = 1; i < size; ++i) ++sizes[random_.below(sizes.size())];
    if (operation.control == Control::choice) sizes[0] = std::max<std::size_t>(sizes[0], 1);

    std::vector<Expression> arguments;
    arguments.reserve(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      arguments.push_back(expression(operation.parameters[i], sizes[i]));
    }
    made_.push_back(Expression::of(operation, std::move(arguments)));
    return made_.back();
  }

  const Operation& choose_operation(Type type) {
    const auto of_type = [type](const Operations& operations) {
      Operations chosen;
      for (const Operation* each : operations) {
        if (each->type == type) chosen.insert(chosen.end(), each->weight, each);
      }
      return chosen;
    };
    Operations choices = of_type(used_);
    if (choices.empty() || random_.below(5) != 0) choices = of_type(operations_);
    used_.push_back(any_of(choices, random_));
    return *used_.back();
  }

  Expression leaf(Type type) {
    std::vector<Expression> old_operands;
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (operands_[i] == type) old_operands.push_back(Expression::of_operand(type, i));
    }
    std::vector<Expression> old_results;
    for (const Expression& each : made_) {
      if (each.type == type && subexpressions(each).size() <= 8) old_results.push_back(each);
    }
    const std::uint64_t choice = random_.below(10);
    const bool is_full = operands_.size() == max_operands;
    if (choice < 1 && !old_results.empty()) return any_of(old_results, random_);
    if (choice < 8 && !old_operands.empty() && (choice < 4 || is_full)) {
      return any_of(old_operands, random_);
    }
    if (choice >= 8 || is_full) return constant(type);
    operands_.push_back(type);
    return Expression::of_operand(type, operands_.size() - 1);
  }

  Expression constant(Type type) {
    Bits value = draw_edge_value(type, random_);
    while (!std::isfinite(real_value(type, value))) value = draw_edge_value(type, random_);
    return Expression::of_constant(type, value);
  }

  const Operations& operations_;
  Random& random_;
  Operations used_;
  std::vector<Expression> made_;
  std::vector<Type> operands_;
};

// Comparisons turn where an operand meets a constant or another operand.
Input draw_input(const Function& function, Random& random) {
  std::vector<Bits> met;
  for (const Expression* each : subexpressions(function.body)) {
    if (each->is_constant()) met.push_back(each->constant);
  }
  Input input;
  for (const Type type : function.operands) {
    Bits value = draw_edge_value(type, random);
    if (!met.empty() && random.below(6) == 0) {
      const Bits near = (any_of(met, random) + random.below(3) - 1) & type.mask();
      if (!std::isnan(real_value(type, near))) value = near;  // It could be a signalling NaN.
    }
    input.push_back(value);
    met.push_back(value);
  }
  return input;
}

// Only those on which the body is defined.
void draw_inputs(Function& function, Random& random) {
  const std::size_t wanted = function.operands.empty() ? 1 : max_inputs;
  for (std::size_t i = 0; i < 6 * max_inputs && function.inputs.size() < wanted; ++i) {
    Input input = draw_input(function, random);
    if (evaluate(function.body, input)) function.inputs.push_back(std::move(input));
  }
}

}  // namespace

std::vector<Function> generate(std::uint64_t seed, int architecture, std::uint64_t first,
                               std::size_t count) {
  Operations operations;
  for (const Operation* each : all_operations()) {
    if (each->architecture <= architecture) operations.push_back(each);
  }
  std::vector<Function> functions;
  for (std::uint64_t number = first; number < first + count; ++number) {
    Random random(test_util::random_word(seed, number));
    Function function{};
    while (function.inputs.size() < max_inputs / 4) {
      function = Builder(operations, random).build();
      draw_inputs(function, random);
    }
    functions.push_back(std::move(function));
  }
  return functions;
}

}  // namespace compiler_test
