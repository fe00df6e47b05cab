// The three ways in which users' code becomes machine code, each as a Compiler.
#pragma once

#include <vector>

#include "device/compiler/shrinker.h"

namespace compiler_test {

// Runs each function's kernel, as source.h writes it, on the current GPU.
std::vector<Outcome> run_kernels(const std::vector<Function>& functions,
                                 const std::vector<const void*>& kernels);

// These two throw CannotRun where NVRTC is too old for the GPU, or too new for the driver.

// NVRTC makes the machine code.
Compiler nvrtc_compiler(int architecture);

// NVRTC makes PTX, and the driver compiles that.
Compiler driver_compiler(int architecture);

// The newest architecture that NVRTC knows, of those that such a GPU can run.
int newest_nvrtc_architecture(int architecture);

// 13050 for CUDA 13.5.
int nvrtc_version();

}  // namespace compiler_test
