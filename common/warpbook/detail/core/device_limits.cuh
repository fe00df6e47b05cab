// Asks what the current GPU offers a kernel, and raises the kernel's limit on shared memory.
// After an error it makes no more CUDA calls, and keeps that error.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"

namespace warpbook::detail {

inline namespace WARPBOOK_DETAIL_BUILD {

class DeviceLimits {
 public:
  [[nodiscard]] cudaError_t status() const { return status_; }

  std::uint64_t multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

  // That one block can have.
  std::size_t max_shared_bytes() { return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

  // How many blocks the GPU runs at once: 0 if it has too little shared memory for one.
  template <class Kernel>
  std::uint64_t resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes = 0) {
    if (shared_bytes > max_shared_bytes()) return 0;
    allow_shared_bytes(kernel, shared_bytes);
    int each = 0;
    if (is_well()) {
      status_ = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes);
    }
    return multiprocessors() * each;
  }

 protected:
  [[nodiscard]] bool is_well() const { return status_ == cudaSuccess; }

  // The limit belongs to the kernel, which other host threads launch too. So it is only ever set to
  // the most that the GPU allows, and no thread can lower it under another. cudaFuncSetAttribute
  // would erase an error that the caller has yet to read.
  template <class Kernel>
  void allow_shared_bytes(Kernel kernel, std::size_t bytes) {
    if (bytes == 0) return;
    const cudaFuncAttributes attributes = attributes_of(kernel);
    if (static_cast<int>(bytes) <= attributes.maxDynamicSharedSizeBytes) return;
    const auto limit = static_cast<int>(max_shared_bytes() - attributes.sharedSizeBytes);
    const int device = current_device();
    cudaKernel_t handle = nullptr;
    if (is_well()) status_ = cudaGetKernel(&handle, kernel);
    if (!is_well()) return;
    status_ = cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                              limit, device);
  }

  template <class Kernel>
  cudaFuncAttributes attributes_of(Kernel kernel) {
    cudaFuncAttributes attributes{};
    if (is_well()) status_ = cudaFuncGetAttributes(&attributes, kernel);
    return attributes;
  }

  cudaError_t status_ = cudaSuccess;

 private:
  int attribute(cudaDeviceAttr which) {
    const int device = current_device();
    int value = 0;
    if (is_well()) status_ = cudaDeviceGetAttribute(&value, which, device);
    return value;
  }

  int current_device() {
    int device = 0;
    if (is_well()) status_ = cudaGetDevice(&device);
    return device;
  }
};

}  // namespace WARPBOOK_DETAIL_BUILD

}  // namespace warpbook::detail
