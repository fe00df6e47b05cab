// The operations from which expressions are made. Each has its source text, and its meaning as the
// C++ standard, IEEE 754 or CUDA's documentation gives it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "device/compiler/types.h"

namespace compiler_test {

using Arguments = std::array<Bits, 3>;
using Result = std::optional<Bits>;  // None where the behaviour is undefined or unspecified.
using Meaning = std::function<Result(const Arguments&)>;

// The architecture of plain C++, which the host's compiler takes too.
inline constexpr int host_architecture = 0;
inline constexpr int oldest_architecture = 75;

enum class Control : std::uint8_t {
  none,
  choice,  // The first argument says which one of the other two is evaluated.
  loop     // Applies `loop_body` up to max_iterations times.
};
inline constexpr unsigned max_iterations = 7;

struct Operation {
  std::string name;  // The same for every type.
  Type type;
  std::vector<Type> parameters;
  std::string text;  // $0, $1 and $2 stand for the arguments.
  Meaning meaning;
  int weight = 1;  // How often it is drawn, beside the others of its type.
  int architecture = host_architecture;
  std::string helper{};  // A definition that the text needs.
  Control control = Control::none;
  const Operation* loop_body = nullptr;
};

const std::vector<const Operation*>& all_operations();

// Null if there is none.
const Operation* find_operation(const std::string& name, Type type,
                                const std::vector<Type>& parameters);

// The text of a call of that function.
std::string call_text(const std::string& function, int arity);

// The parts of all_operations().
std::vector<Operation> integer_operations();
std::vector<Operation> integer_intrinsics();
std::vector<Operation> float_operations();

}  // namespace compiler_test
