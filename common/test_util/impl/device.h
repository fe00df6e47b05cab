// The definitions for test_util/device.h.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <iostream>
#include <string>

#include "test_util/cuda_check.h"
#include "test_util/device.h"
#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/gpu_presence.h"
#include "test_util/host_memory.h"
#include "test_util/impl/linkage.h"
#include "test_util/program.h"
#include "test_util/text.h"
#include "test_util/verbose.h"

namespace test_util {
namespace detail {

WARPBOOK_DETAIL_INLINE std::string reason_for_no_gpu(cudaError_t status, int driver_version) {
  if (status == cudaErrorNoDevice) return "no CUDA device is visible";
  if (status != cudaErrorInsufficientDriver && status != cudaErrorStubLibrary) return "";
  if (driver_version == 0 || status == cudaErrorStubLibrary) return "no CUDA driver is installed";
  return concat("the CUDA driver is too old: it supports CUDA version ", driver_version,
                ", and this program was built for ", CUDART_VERSION);
}

WARPBOOK_DETAIL_INLINE void require_device_memory(double bytes) {
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  require_memory("device", bytes, static_cast<double>(free));
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE cudaDeviceProp select_device(const Program& program) {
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

}  // namespace test_util
