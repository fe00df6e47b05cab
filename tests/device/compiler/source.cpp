#include "device/compiler/source.h"

#include <cmath>
#include <ios>
#include <set>

#include "test_util/text.h"

namespace compiler_test {
namespace {

using test_util::concat;
using test_util::detail::join;

constexpr const char* type_names = R"(using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;
struct f16 { u16 bits; };
struct bf16 { u16 bits; };
)";

// `text(type, name)` for each operand.
template <class Text>
std::vector<std::string> for_operands(const Function& function, const Text& text) {
  std::vector<std::string> parts;
  parts.reserve(function.operands.size());
  for (std::size_t i = 0; i < function.operands.size(); ++i) {
    parts.push_back(text(function.operands[i].name, operand_name(i)));
  }
  return parts;
}

std::string device_function(const Function& function, std::size_t number) {
  const auto parameters = for_operands(
      function, [](const char* type, const std::string& name) { return concat(type, ' ', name); });
  return concat("\n__device__ ", function.passing == Passing::call ? "__noinline__ " : "inline ",
                function.body.type.name, " function_", number, '(', join(parameters, ", "),
                ") {\n  return ", source_text(function.body), ";\n}\n");
}

std::string kernel(const Function& function, std::size_t number) {
  const bool has_arrays = function.passing != Passing::kernel_parameters;
  auto parameters = for_operands(function, [&](const char* type, const std::string& name) {
    return has_arrays ? concat("const ", type, "* ", name) : concat(type, ' ', name);
  });
  parameters.push_back(concat(function.body.type.name, "* results"));
  const auto arguments = for_operands(function, [&](const char*, const std::string& name) {
    return has_arrays ? name + "[threadIdx.x]" : name;
  });
  return concat("\nextern \"C\" __global__ void ", kernel_name(number), '(', join(parameters, ", "),
                ") {\n  results[threadIdx.x] = function_", number, '(', join(arguments, ", "),
                ");\n}\n");
}

constexpr const char* reproducer_helpers = R"(
template <class T>
T from_bits(u64 bits) {
  T value;
  memcpy(&value, &bits, sizeof(T));
  return value;
}

template <class T>
T* on_device(u64 bits) {
  T* value = nullptr;
  cudaMalloc(&value, sizeof(T));
  cudaMemcpy(value, &bits, sizeof(T), cudaMemcpyHostToDevice);
  return value;
}
)";

std::string reproducer_main(const Function& function, const Input& input) {
  const char* const make =
      function.passing == Passing::kernel_parameters ? "from_bits" : "on_device";
  std::string arguments;
  for (std::size_t i = 0; i < input.size(); ++i) {
    arguments += concat(make, '<', function.operands[i].name, ">(0x", std::hex, input[i], "), ");
  }
  const Type type = function.body.type;
  const Bits expected = evaluate(function.body, input).value_or(0);
  const std::string is_wrong = std::isnan(real_value(type, expected))
                                   ? concat("(actual & 0x", std::hex, type.mask() / 2, ") <= 0x",
                                            float_bits(type, INFINITY), ";  // Any NaN will do.")
                                   : "actual != expected;";
  return concat("\nint main() {\n  auto* result = on_device<", type.name, ">(0);\n  ",
                kernel_name(0), "<<<1, 1>>>(", arguments,
                "result);\n  u64 actual = 0;\n  const u64 expected = 0x", std::hex, expected, R"(;
  cudaMemcpy(&actual, result, sizeof(*result), cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    printf("%s\n", cudaGetErrorString(error));
    return 2;
  }
  printf("expected the bits 0x%llx, and got 0x%llx\n", expected, actual);
  return )",
                is_wrong, "\n}\n");
}

}  // namespace

std::string kernel_name(std::size_t number) { return concat("kernel_", number); }

std::string device_functions(const std::vector<Function>& functions) {
  std::set<std::string> helpers;
  std::string definitions;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    for (const Expression* part : subexpressions(functions[i].body)) {
      if (part->operation != nullptr) helpers.insert(part->operation->helper);
    }
    definitions += device_function(functions[i], i);
  }
  return type_names + join({helpers.begin(), helpers.end()}, "\n") + definitions;
}

std::string kernels(const std::vector<Function>& functions) {
  std::string text = device_functions(functions);
  for (std::size_t i = 0; i < functions.size(); ++i) text += kernel(functions[i], i);
  return text;
}

std::string reproducer(const Fault& fault, const std::string& compiler,
                       const std::string& nvcc_flags) {
  const Function& function = fault.function;
  return concat("// Found by Warpbook, with ", compiler, ":\n//\n//   ", describe(fault),
                "\n//\n//   nvcc ", nvcc_flags, ' ', no_contraction,
                " THIS_FILE.cu && ./a.out\n\n#include <cstdio>\n#include <cstring>\n\n",
                kernels({function}), reproducer_helpers,
                reproducer_main(function, function.inputs.front()));
}

}  // namespace compiler_test
