// Draws random functions, with inputs on which their behaviour is defined.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/compiler/expression.h"

namespace compiler_test {

// The functions numbered from `first`, of the operations that `architecture` has. A function
// depends only on its number, the seed and the architecture.
std::vector<Function> generate(std::uint64_t seed, int architecture, std::uint64_t first,
                               std::size_t count);

}  // namespace compiler_test
