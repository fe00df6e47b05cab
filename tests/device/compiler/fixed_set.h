// The functions that nvcc compiles when the test is built.
#pragma once

#include <vector>

#include "device/compiler/generator.h"

namespace compiler_test {

// Of the operations that every GPU has, since one build may be for several.
inline std::vector<Function> fixed_functions() { return generate(0, oldest_architecture, 0, 1000); }

// write_fixed_set writes the file that defines these: the kernel of each function, and the version
// of the nvcc that compiled them, as 13050 for CUDA 13.5.
std::vector<const void*> fixed_kernels();
int nvcc_version();

}  // namespace compiler_test
