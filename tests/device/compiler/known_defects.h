// Recognises the compiler's known defects in shrunk faults. docs/known-defects.md describes them.
#pragma once

#include <cstdint>
#include <optional>

#include "device/compiler/expression.h"

namespace compiler_test {

// The least that will do. Most defects predict the wrong value, and always must. For a few that
// value is arbitrary, so they have only a pattern. A pattern says much of a shrunk fault, which has
// no part that it can do without, and little of any other.
enum class Evidence : std::uint8_t { pattern, predicted_value };

// The number of the defect that explains each of the fault's wrong results, if there is one.
std::optional<int> known_defect_in(const Fault& fault, Evidence needed);

// If not, a fault with that defect's pattern is a new one. The version is 13050 for CUDA 13.5.
bool may_have_defect(int cuda_version, int number);

}  // namespace compiler_test
