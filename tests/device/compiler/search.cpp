#include "device/compiler/search.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "device/compiler/generator.h"
#include "device/compiler/known_defects.h"
#include "test_util/posix.h"

namespace compiler_test {
namespace {

constexpr std::uint64_t functions_at_once = 100;

// Those that this process may use, which in a job are fewer than the machine has. Each compilation
// takes memory, so there is a limit.
int usable_cores() {
  cpu_set_t cores;
  test_util::detail::check_posix(sched_getaffinity(0, sizeof(cores), &cores) == 0,
                                 "cannot count the host's cores");
  return std::min(CPU_COUNT(&cores), 32);
}

bool is_repeated(const Fault& fault, const Outcome& again, std::size_t input) {
  if (fault.outcome.error.empty() != again.error.empty()) return false;
  return !again.error.empty() || is_same_result(fault.function.body.type,
                                                fault.outcome.results[input], again.results[input]);
}

}  // namespace

std::vector<Finding> investigate(const Function& function, const Outcome& outcome,
                                 const std::vector<Compiler>& compilers) {
  std::vector<Finding> findings;
  Fault rest = only_inputs(function, outcome, wrong_inputs(function, outcome));
  for (const Compiler& compiler : compilers) {
    if (rest.function.inputs.empty()) break;
    const Outcome alone = compiler({rest.function}).front();
    std::vector<std::size_t> repeated;
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < rest.function.inputs.size(); ++i) {
      (is_repeated(rest, alone, i) ? repeated : others).push_back(i);
    }
    for (const Fault& fault : shrink(only_inputs(rest.function, alone, repeated), compiler)) {
      findings.push_back({fault, known_defect_in(fault, Evidence::pattern)});
    }
    rest = only_inputs(rest.function, rest.outcome, others);
  }
  if (!rest.function.inputs.empty()) {
    findings.push_back({rest, known_defect_in(rest, Evidence::predicted_value), false});
  }
  return findings;
}

Findings search(const Compiler& compiler, std::uint64_t seed, int architecture,
                std::uint64_t count) {
  std::atomic<std::uint64_t> next{0};
  const auto work = [&] {
    Findings findings;
    for (std::uint64_t first = 0; (first = next.fetch_add(functions_at_once)) < count;) {
      const std::vector<Function> functions =
          generate(seed, architecture, first, std::min(functions_at_once, count - first));
      const std::vector<Outcome> outcomes = compiler(functions);
      for (std::size_t i = 0; i < functions.size(); ++i) {
        std::vector<Finding> found = investigate(functions[i], outcomes[i], {compiler});
        if (!found.empty()) findings[first + i] = std::move(found);
      }
    }
    return findings;
  };
  std::vector<std::future<Findings>> workers(usable_cores());
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  Findings all;
  for (auto& worker : workers) all.merge(worker.get());
  return all;
}

}  // namespace compiler_test
