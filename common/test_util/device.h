// Choosing the GPU. This is the only place where a missing one becomes a skip.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "test_util/host_memory.h"
#include "test_util/program.h"

namespace test_util {
namespace detail {

// Why there is no GPU to test, or nothing if `status` is success or the sign of a broken one.
std::string reason_for_no_gpu(cudaError_t status, int driver_version);

void require_device_memory(double bytes);

}  // namespace detail

// Makes --device current and names it on stderr. Call it once, after the input files are checked.
// It skips if the machine has no GPU or all are hidden, unless WARPBOOK_REQUIRE_GPU=1. A GPU that
// CUDA cannot use is a failure, and so is any later CUDA error.
cudaDeviceProp select_device(const Program& program);

// Fails, with the bytes needed and the bytes free, unless both amounts are free now.
inline void require_memory(double device_bytes, double host_bytes) {
  detail::require_device_memory(device_bytes);
  require_host_memory(host_bytes);
}

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/device.h"
#endif
