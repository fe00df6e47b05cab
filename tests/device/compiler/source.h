// Functions as source code.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "device/compiler/expression.h"

namespace compiler_test {

// Fusing a product with a sum changes its rounding, and is allowed unless this forbids it.
inline constexpr const char* no_contraction = "--fmad=false";

// The types, and a __device__ function for each: function_0, function_1 and so on.
std::string device_functions(const std::vector<Function>& functions);

// Those, and a kernel that calls each. Its parameters are the operands, or an array of each with a
// value for each thread; and then the array of results.
std::string kernels(const std::vector<Function>& functions);
std::string kernel_name(std::size_t number);

// A program that needs only nvcc, and exits with 1 if it sees the fault. `compiler` says who made
// the fault, and `nvcc_flags` make nvcc compile in the same way.
std::string reproducer(const Fault& fault, const std::string& compiler,
                       const std::string& nvcc_flags);

}  // namespace compiler_test
