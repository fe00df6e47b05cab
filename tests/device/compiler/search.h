// Tries a compiler on many functions, and sorts its faults into known defects and new ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/compiler/shrinker.h"

namespace compiler_test {

struct Finding {
  Fault fault;
  std::optional<int> known_defect;
  bool is_shrunk = true;
};

// By the number of the function that led to them.
using Findings = std::map<std::uint64_t, std::vector<Finding>>;

// Shrinks each wrong result with the first of the compilers that gives that same result when it has
// the function alone. The results that none repeats are judged with the whole function.
std::vector<Finding> investigate(const Function& function, const Outcome& outcome,
                                 const std::vector<Compiler>& compilers);

// Tries the first `count` of generate()'s functions, on all the host's cores.
Findings search(const Compiler& compiler, std::uint64_t seed, int architecture,
                std::uint64_t count);

}  // namespace compiler_test
