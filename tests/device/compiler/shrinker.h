// Makes a function that a compiler gets wrong as small as it can be, and still wrong.
#pragma once

#include <functional>
#include <vector>

#include "device/compiler/expression.h"

namespace compiler_test {

// Compiles the functions, and runs each on its inputs.
using Compiler = std::function<std::vector<Outcome>(const std::vector<Function>&)>;

// Smallest faults that between them account for each of this one's inputs. A step may lead from
// one defect to another, but only on an input that shows both. So the inputs that it leaves behind
// are shrunk again.
std::vector<Fault> shrink(const Fault& fault, const Compiler& compiler);

}  // namespace compiler_test
