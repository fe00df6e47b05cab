// What the tests of CUDA's own building blocks share.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/trials.h"
#include "support/values.h"
#include "test_util/cuda_check.h"

namespace cuda_test {

using namespace support;

inline constexpr int warp_lanes = 32;

__device__ inline int global_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// What counts is the architecture that the kernel was compiled for, which may be below the GPU's.
template <class Kernel>
void require_compiled_for(int architecture, Kernel* kernel) {
  cudaFuncAttributes attributes{};
  WARPBOOK_CHECK(cudaFuncGetAttributes(&attributes, kernel));
  if (attributes.ptxVersion < architecture) {
    cannot_run("needs a GPU of sm_" + std::to_string(architecture) +
               " or later, and a build for it");
  }
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  WARPBOOK_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

}  // namespace cuda_test
