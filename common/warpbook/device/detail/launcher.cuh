// Enqueues a primitive's work on one stream. After an error it enqueues nothing more, and keeps it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

namespace warpbook::detail {

struct Grid {
  std::uint64_t blocks;
  int threads;
  std::size_t shared_bytes = 0;  // Dynamic. It may be more than a kernel's default 48 KiB.
};

// Those bytes, as the kernel sees them.
template <class Storage>
__device__ Storage& dynamic_shared() {
  extern __shared__ uint4 warpbook_shared_words[];
  return *reinterpret_cast<Storage*>(warpbook_shared_words);
}

class Launcher {
 public:
  explicit Launcher(cudaStream_t stream) : stream_(stream) {}

  [[nodiscard]] cudaError_t status() const { return status_; }

  // Unlike <<<...>>> with cudaGetLastError, this cannot return or clear an older error.
  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, const Grid& grid, const Arguments&... arguments) {
    allow_shared_bytes(kernel, grid.shared_bytes);
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(grid.blocks);
    config.blockDim = grid.threads;
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream_;
    if (is_well()) status_ = cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  void zero(void* memory, std::size_t bytes) {
    if (is_well()) status_ = cudaMemsetAsync(memory, 0, bytes, stream_);
  }

  void copy(void* to, const void* from, std::size_t bytes) {
    if (is_well()) status_ = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_);
  }

  // Of the current device.
  int attribute(cudaDeviceAttr which) {
    const int device = current_device();
    int value = 0;
    if (is_well()) status_ = cudaDeviceGetAttribute(&value, which, device);
    return value;
  }

  // How many blocks fit on one multiprocessor.
  template <class Kernel>
  int occupancy(Kernel kernel, int threads, std::size_t shared_bytes) {
    allow_shared_bytes(kernel, shared_bytes);
    int blocks = 0;
    if (is_well()) {
      status_ =
          cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes);
    }
    return blocks;
  }

 private:
  [[nodiscard]] bool is_well() const { return status_ == cudaSuccess; }

  // Not by cudaFuncSetAttribute, which erases an error that the caller has yet to read. This way
  // takes a lock, so it is done only once.
  template <class Kernel>
  void allow_shared_bytes(Kernel kernel, std::size_t bytes) {
    if (!is_well() || bytes == 0) return;
    cudaFuncAttributes attributes{};
    status_ = cudaFuncGetAttributes(&attributes, kernel);
    if (static_cast<int>(bytes) <= attributes.maxDynamicSharedSizeBytes) return;
    const int device = current_device();
    cudaKernel_t handle = nullptr;
    if (is_well()) status_ = cudaGetKernel(&handle, kernel);
    if (!is_well()) return;
    status_ = cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                              static_cast<int>(bytes), device);
  }

  int current_device() {
    int device = 0;
    if (is_well()) status_ = cudaGetDevice(&device);
    return device;
  }

  cudaStream_t stream_;
  cudaError_t status_ = cudaSuccess;
};

}  // namespace warpbook::detail
