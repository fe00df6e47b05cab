// Choosing the GPU. This is the only place where a missing one becomes a skip.
#pragma once

#include <cuda_runtime.h>

#include <cstdlib>
#include <iostream>
#include <string>

#include "test_util/cuda_check.h"
#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/gpu_presence.h"
#include "test_util/host_memory.h"
#include "test_util/program.h"
#include "test_util/verbose.h"

namespace test_util {
namespace detail {

// Why there is no GPU to test, or nothing if `status` is success or the sign of a broken one.
inline std::string reason_for_no_gpu(cudaError_t status, int driver_version) {
  if (status == cudaErrorNoDevice) return "no CUDA device is visible";
  if (status != cudaErrorInsufficientDriver && status != cudaErrorStubLibrary) return "";
  if (driver_version == 0 || status == cudaErrorStubLibrary) return "no CUDA driver is installed";
  return concat("the CUDA driver is too old: it supports CUDA version ", driver_version,
                ", and this program was built for ", CUDART_VERSION);
}

inline void require_device_memory(double bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  require_memory("device", bytes, static_cast<double>(free));
}

}  // namespace detail

// Makes --device current and names it on stderr. Call it once, after the input files are checked.
// It skips if the machine has no GPU or all are hidden, unless WARPBOOK_REQUIRE_GPU=1. A GPU that
// CUDA cannot use is a failure, and so is any later CUDA error.
inline cudaDeviceProp select_device(const Program& program) {
  detail::is_gpu_required();  // Refuses a bad value even where there is a GPU.
  int count = 0;
  int driver_version = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  cudaDriverGetVersion(&driver_version);  // Leaves 0 where there is no driver.
  const std::string reason = detail::reason_for_no_gpu(status, driver_version);
  if (!reason.empty()) {
    detail::require_right_to_skip(reason);
    throw Skip(reason);
  }
  detail::check_status(status, "cudaGetDeviceCount(&count)", Place::here());

  if (program.device() >= count) {
    throw UsageError(concat("--device: there is no device ", program.device(),
                            "; the visible devices are 0 to ", count - 1));
  }
  WARPBOOK_CHECK(cudaSetDevice(program.device()));
  cudaDeviceProp device{};
  WARPBOOK_CHECK(cudaGetDeviceProperties(&device, program.device()));
  std::cerr << concat("device ", program.device(), ": ", device.name, " (sm_", device.major,
                      device.minor, ")\n");
  log_verbose(device.multiProcessorCount, " multiprocessors, ", device.totalGlobalMem >> 20U,
              " MiB, driver ", driver_version, ", runtime ", CUDART_VERSION);
  return device;
}

// Fails, with the bytes needed and the bytes free, unless both amounts are free now.
inline void require_memory(double device_bytes, double host_bytes) {
  detail::require_device_memory(device_bytes);
  require_host_memory(host_bytes);
}

}  // namespace test_util
