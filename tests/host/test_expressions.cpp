// The generator, evaluator and shrinker of test.compiler.expressions, against the host's compiler.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "device/compiler/generator.h"
#include "device/compiler/known_defects.h"
#include "device/compiler/report.h"
#include "device/compiler/search.h"
#include "device/compiler/source.h"
#include "runner/child_process.h"
#include "support/host_support.h"
#include "test_util/errors.h"

namespace {

using namespace compiler_test;
using test_util::concat;
using testing::HasSubstr;

constexpr const char* right_max =
    "template <class T> auto max(T x, T y) { return +(x < y ? y : x); }";

// What CUDA declares by itself, and a caller that takes the operands as bits.
constexpr const char* prelude = R"(
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define __device__
#define __noinline__
template <class T> auto min(T x, T y) { return +(y < x ? y : x); }
template <class T> T read() {
  unsigned long long bits = 0;
  if (scanf("%llu", &bits) != 1) abort();
  T value;
  memcpy(&value, &bits, sizeof(T));
  return value;
}
template <class T> void print(T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof(T));
  printf("%llu\n", bits);
}
)";

// Any undefined behaviour ends the program, and is thrown here. A wrong `max` may lead to some, so
// it runs without the sanitizer.
std::vector<Outcome> run_on_host(const std::vector<Function>& functions, const std::string& max) {
  std::string calls;
  std::string inputs;
  for (std::size_t i = 0; i < functions.size(); ++i) {
    std::vector<std::string> names;
    calls += concat("for (int i = 0; i < ", functions[i].inputs.size(), "; ++i) {");
    for (const Type type : functions[i].operands) {
      names.push_back(operand_name(names.size()));
      calls += concat("auto ", names.back(), " = read<", type.name, ">();");
    }
    calls += concat("print(function_", i, '(', test_util::detail::join(names, ", "), "));}\n");
    for (const Input& input : functions[i].inputs) {
      for (const Bits bits : input) inputs += concat(bits, ' ');
    }
  }
  const support::TemporaryFolder folder;
  const std::string source =
      concat(prelude, max, '\n', device_functions(functions), "int main() {", calls, '}');
  const char* const checks =
      max == right_max ? "-fsanitize=undefined,float-cast-overflow" : "-fwrapv";
  constexpr const char* script =
      R"("$0" -std=c++17 -w -ffp-contract=off "$4" -fno-sanitize-recover=all "$1" -o "$2" && "$2" <"$3")";
  const runner::Outcome run =
      runner::run_process({"sh", "-c", script, HOST_COMPILER, folder.write("main.cpp", source),
                           folder.path("main"), folder.write("inputs", inputs), checks});
  if (run.exit_code != 0 || run.signal != 0) throw std::runtime_error(run.err);

  std::istringstream printed(run.out);
  std::vector<Outcome> outcomes;
  for (const Function& function : functions) {
    outcomes.push_back({std::vector<Bits>(function.inputs.size())});
    for (Bits& result : outcomes.back().results) printed >> result;
  }
  return outcomes;
}

Compiler host_compiler(const std::string& max = right_max) {
  return [max](const std::vector<Function>& functions) { return run_on_host(functions, max); };
}

Expression apply(const std::string& name, Type type, const std::vector<Expression>& arguments) {
  std::vector<Type> types;
  types.reserve(arguments.size());
  for (const Expression& argument : arguments) types.push_back(argument.type);
  const Operation* const operation = find_operation(name, type, types);
  if (operation == nullptr) throw std::runtime_error("no operation " + name);
  return Expression::of(*operation, arguments);
}

Expression operand(Type type, std::size_t index) { return Expression::of_operand(type, index); }

Result value_of(const std::string& name, Type type, Type from, const std::vector<Bits>& values) {
  std::vector<Expression> arguments;
  arguments.reserve(values.size());
  for (const Bits value : values) arguments.push_back(Expression::of_constant(from, value));
  return evaluate(apply(name, type, arguments), {});
}

TEST(Expressions, AreDefinedAndAgreeWithTheHostsCompiler) {
  const std::vector<Function> functions = generate(1, host_architecture, 0, 1500);
  const std::vector<Outcome> outcomes = host_compiler()(functions);
  for (std::size_t i = 0; i < functions.size(); ++i) {
    const auto wrong = wrong_inputs(functions[i], outcomes[i]);
    EXPECT_TRUE(wrong.empty()) << describe(only_inputs(functions[i], outcomes[i], wrong));
  }
}

TEST(Expressions, WouldBeStoppedByTheSanitizerIfUndefined) {
  const Function overflow{
      apply("negate", i32, {operand(i32, 0)}), {i32}, Passing::loads, {{1U << 31U}}};
  EXPECT_FALSE(evaluate(overflow.body, overflow.inputs.front()));
  EXPECT_THAT([&] { host_compiler()({overflow}); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("negation of -2147483648")));
}

TEST(Expressions, DependOnlyOnTheSeedAndTheirNumber) {
  const Function last = generate(7, 90, 0, 20).back();
  EXPECT_EQ(generate(7, 90, 19, 1).front().body, last.body);
  EXPECT_EQ(generate(7, 90, 19, 1).front().inputs, last.inputs);
  EXPECT_FALSE(generate(8, 90, 19, 1).front().body == last.body);
}

TEST(Expressions, UseEveryOperation) {
  std::set<const Operation*> unused(all_operations().begin(), all_operations().end());
  for (const Function& function : generate(1, 90, 0, 10000)) {
    for (const Expression* part : subexpressions(function.body)) unused.erase(part->operation);
  }
  for (const Operation* operation : unused) ADD_FAILURE() << operation->name;
}

// The host's compiler has no intrinsics and no 16-bit floats.
TEST(Evaluator, KnowsTheIntrinsics) {
  EXPECT_EQ(value_of("__byte_perm", u32, u32, {0x33221100, 0x77665544, 0x0F25}), 0x00772255);
  EXPECT_EQ(value_of("__funnelshift_lc", u32, u32, {1, 2, 99}), 1);
  EXPECT_EQ(value_of("__umul64hi", u64, u64, {~0ULL, ~0ULL}), ~0ULL - 1);
  EXPECT_EQ(value_of("__dp4a", i32, i32, {0xFF020304, 0x01010101, 10}), 18);
  EXPECT_EQ(value_of("__vaddss2", u32, u32, {0x7FFF8000, 0x0001FFFF}), 0x7FFF8000);
  EXPECT_EQ(value_of("__fadd_ru", f32, f32, {0x3F800000, 1}), 0x3F800001);
  EXPECT_EQ(value_of("__fmul_rz", f32, f32, {0x7F000000, 0x7F000000}), 0x7F7FFFFF);
  EXPECT_EQ(value_of("__fsub_rd", f32, f32, {0x3F800000, 0x3F800000}), 0x80000000);
  EXPECT_EQ(value_of("cvt_rn_f16_s32", f16, i32, {65519}), 0x7BFF);
  EXPECT_EQ(value_of("cvt_rn_f16_s32", f16, i32, {65520}), 0x7C00);
  // The product is a tie, and the least subnormal value must break it.
  EXPECT_EQ(value_of("fma_rn_bf16", bf16, bf16, {0x3F88, 0x3F88, 0}), 0x3F90);
  EXPECT_EQ(value_of("fma_rn_bf16", bf16, bf16, {0x3F88, 0x3F88, 1}), 0x3F91);
}

TEST(Search, ShrinksAPlantedFaultToItsOneOperation) {
  const Compiler faulty = host_compiler(
      concat(right_max, "\nint max(int x, int y) { return x < y && y > 0 ? y : x; }"));
  const Findings findings = search(faulty, 1, host_architecture, 300);
  ASSERT_FALSE(findings.empty());
  for (const auto& [number, found] : findings) {
    for (const Finding& finding : found) {
      EXPECT_EQ(source_text(finding.fault.function.body), "max(a, b)");
      EXPECT_EQ(finding.fault.function.passing, Passing::loads);
      EXPECT_FALSE(finding.known_defect);
    }
  }
}

void swap_operation(Expression& expression, const Operation* from, const Operation* to) {
  if (expression.operation == from) expression.operation = to;
  for (Expression& argument : expression.arguments) swap_operation(argument, from, to);
}

// A compiler that evaluates `wrong` wherever a function has `right`.
Compiler with_mistakes(const std::vector<std::pair<const Operation*, const Operation*>>& mistakes) {
  return [=](const std::vector<Function>& functions) {
    std::vector<Outcome> outcomes;
    for (const Function& function : functions) {
      Expression body = function.body;
      for (const auto& [right, wrong] : mistakes) swap_operation(body, right, wrong);
      outcomes.emplace_back();
      for (const Input& input : function.inputs) {
        outcomes.back().results.push_back(evaluate(body, input).value_or(0));
      }
    }
    return outcomes;
  };
}

TEST(Search, FindsBothFaultsOfOneExpression) {
  const auto named = [](const char* name) { return find_operation(name, u32, {u32, u32}); };
  const Compiler faulty =
      with_mistakes({{named("or"), named("xor")}, {named("min"), named("max")}});
  const Expression a = operand(u32, 0);
  const Expression b = operand(u32, 1);
  const Function function{apply("add", u32, {apply("or", u32, {a, b}), apply("min", u32, {a, b})}),
                          {u32, u32},
                          Passing::call,
                          {{1, 1}, {1, 2}, {0, 0}}};
  std::set<std::string> shrunk;
  for (const Finding& finding : investigate(function, faulty({function}).front(), {faulty})) {
    shrunk.insert(source_text(finding.fault.function.body));
  }
  EXPECT_THAT(shrunk, testing::ElementsAre("(a | b)", "min(a, b)"));
}

Fault fault_of(const Expression& body, const std::vector<Type>& operands, const Input& input,
               Bits result) {
  return {{body, operands, Passing::loads, {input}}, {{result}}};
}

TEST(KnownDefects, MustPredictTheWrongValue) {
  const Expression x = operand(i32, 0);
  const Expression inner = apply("max", i32, {x, apply("negate", i32, {x})});
  const Expression outer = apply("max", i32, {inner, operand(i32, 1)});
  const Bits minus_9 = wrapped(i32, -9);
  EXPECT_EQ(known_defect_in(fault_of(outer, {i32, i32}, {minus_9, 2}, 2), Evidence::pattern), 44);
  EXPECT_FALSE(known_defect_in(fault_of(outer, {i32, i32}, {minus_9, 2}, 3), Evidence::pattern));
  EXPECT_FALSE(known_defect_in(fault_of(inner, {i32}, {minus_9}, minus_9), Evidence::pattern));

  const Expression widened = apply("convert", i32, {apply("negate", i16, {operand(i16, 0)})});
  EXPECT_EQ(known_defect_in(fault_of(widened, {i16}, {0x8000}, 32768), Evidence::pattern), 45);
  EXPECT_FALSE(known_defect_in(fault_of(widened, {i16}, {0x8000}, 0), Evidence::pattern));
  EXPECT_FALSE(known_defect_in(fault_of(widened, {i16}, {1}, 65535), Evidence::pattern));

  Fault with_another = fault_of(widened, {i16}, {0x8000}, 32768);
  with_another.function.inputs.push_back({1});
  with_another.outcome.results.push_back(1);
  EXPECT_FALSE(known_defect_in(with_another, Evidence::pattern));
}

TEST(KnownDefects, MatchByPatternOnlyWhenShrunk) {
  const Expression square = apply("__mul24", i32, {operand(i32, 0), operand(i32, 0)});
  const Expression size = apply("abs", i32, {square});
  EXPECT_EQ(known_defect_in(fault_of(size, {i32}, {50000}, 1), Evidence::pattern), 46);
  EXPECT_FALSE(known_defect_in(fault_of(size, {i32}, {50000}, 1), Evidence::predicted_value));
  EXPECT_FALSE(known_defect_in(fault_of(size, {i32}, {5}, 1), Evidence::pattern));
}

TEST(KnownDefects, ExcuseNoResultThatDoesNotRecur) {
  const Expression widened = apply("convert", i32, {apply("negate", i16, {operand(i16, 0)})});
  const Compiler with_defect_45 = [&](const std::vector<Function>& functions) {
    std::vector<Outcome> outcomes = with_mistakes({})(functions);
    for (std::size_t i = 0; i < functions.size(); ++i) {
      for (Bits& result : outcomes[i].results) {
        if (functions[i].body == widened && result == wrapped(i32, -32768)) result = 32768;
      }
    }
    return outcomes;
  };
  const Function function{widened, {i16}, Passing::loads, {{0x8000}, {5}}};
  const auto found = investigate(function, {{32768, 12345}}, {with_defect_45});
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0].known_defect, 45);
  EXPECT_FALSE(found[1].known_defect);
  EXPECT_THAT(describe(found[1].fault), HasSubstr("gives 12345 and not -5"));
}

TEST(Report, FailsOnADefectThatTheVersionHasMendedAndWritesItsReproducer) {
  const Expression widened = apply("convert", i32, {apply("negate", i16, {operand(i16, 0)})});
  const Findings findings{{7, {{fault_of(widened, {i16}, {0x8000}, 32768), 45}}}};
  const support::TemporaryFolder folder;
  const auto verdict = [&](int version) {
    return support::thrown<test_util::Failure>(
        [&] { report(findings, 10, {"nvrtc", "NVRTC", version, "-arch=sm_90"}, folder.path()); });
  };
  EXPECT_EQ(verdict(13000), "(nothing thrown)");
  EXPECT_THAT(support::read_file(folder.path("defect_45_nvrtc_7_0.cu")),
              HasSubstr("return i32(i16(-a));"));
  EXPECT_THAT(verdict(13050),
              HasSubstr("NVRTC 13.5 has a fault that is no known defect: i32(i16(-a))"));
  EXPECT_THAT(support::read_file(folder.path("new_nvrtc_7_0.cu")),
              HasSubstr("expected = 0xffff8000;"));
}

// Seeded faults of a compiler that mistakes one operation for another.
TEST(KnownDefects, HideNoSwappedOperation) {
  test_util::Random random(1);
  int faults = 0;
  for (const Function& function : generate(2, 90, 0, 300)) {
    const auto parts = subexpressions(function.body);
    const Operation* const right = parts[random.below(parts.size())]->operation;
    if (right == nullptr || right->control != Control::none) continue;
    std::vector<const Operation*> alike;
    for (const Operation* each : all_operations()) {
      const bool fits = each->type == right->type && each->parameters == right->parameters;
      if (fits && each->control == Control::none) alike.push_back(each);
    }
    const Compiler faulty = with_mistakes({{right, alike[random.below(alike.size())]}});
    const auto found = investigate(function, faulty({function}).front(), {faulty});
    faults += found.empty() ? 0 : 1;
    for (const Finding& each : found) EXPECT_FALSE(each.known_defect) << describe(each.fault);
  }
  EXPECT_GT(faults, 50);
}

}  // namespace
