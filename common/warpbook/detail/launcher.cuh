// Enqueues a primitive's work on one stream. After an error it enqueues nothing more, and keeps it.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"

namespace warpbook::detail {

__host__ __device__ constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t size) {
  return count == 0 ? 0 : (count - 1) / size + 1;
}

inline constexpr std::uint64_t most_grid_blocks = 0x7FFFFFFF;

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

// Lets a kernel from launch_overlapping() start before this one ends.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Every thread of such a kernel calls it before it touches what the previous one writes.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Word>
__global__ void zero_words(Word* words, std::size_t count) {
  let_next_kernel_start();
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < count) words[index] = 0;
}

class Launcher {
 public:
  explicit Launcher(cudaStream_t stream) : stream_(stream) {}

  [[nodiscard]] cudaError_t status() const { return status_; }

  // Unlike <<<...>>> with cudaGetLastError, this cannot return or clear an older error.
  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, const Grid& grid, const Arguments&... arguments) {
    launch_with(nullptr, kernel, grid, arguments...);
  }

  // From sm_90 on, a programmatic dependent launch lets the kernel start before the previous ends.
  template <class Kernel, class... Arguments>
  void launch_overlapping(Kernel kernel, const Grid& grid, const Arguments&... arguments) {
    cudaLaunchAttribute overlap{};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    launch_with(can_overlap(kernel) ? &overlap : nullptr, kernel, grid, arguments...);
  }

  // For whole 8-byte words. The kernel may start, and read its input, while they are being zeroed.
  template <class Kernel, class... Arguments>
  void zero_and_launch(void* memory, std::size_t bytes, Kernel kernel, const Grid& grid,
                       const Arguments&... arguments) {
    if (can_overlap(kernel)) {
      constexpr int threads = 256;
      const std::size_t words = bytes / sizeof(std::uint64_t);
      launch(zero_words<std::uint64_t>, {divide_up(words, threads), threads},
             static_cast<std::uint64_t*>(memory), words);
    } else {
      zero(memory, bytes);
    }
    launch_overlapping(kernel, grid, arguments...);
  }

  void zero(void* memory, std::size_t bytes) {
    if (is_well()) status_ = cudaMemsetAsync(memory, 0, bytes, stream_);
  }

  void copy(void* to, const void* from, std::size_t bytes) {
    if (is_well()) status_ = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream_);
  }

  std::uint64_t multiprocessors() { return attribute(cudaDevAttrMultiProcessorCount); }

  // That one block can have.
  std::size_t most_shared_bytes() { return attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

  // How many blocks the GPU runs at once: 0 if it has too little shared memory for one.
  template <class Kernel>
  std::uint64_t resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes = 0) {
    if (shared_bytes > most_shared_bytes()) return 0;
    allow_shared_bytes(kernel, shared_bytes);
    int each = 0;
    if (is_well()) {
      status_ = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes);
    }
    return multiprocessors() * each;
  }

 private:
  [[nodiscard]] bool is_well() const { return status_ == cudaSuccess; }

  template <class Kernel>
  bool can_overlap(Kernel kernel) {
    return attributes_of(kernel).ptxVersion >= 90;
  }

  template <class Kernel, class... Arguments>
  void launch_with(cudaLaunchAttribute* option, Kernel kernel, const Grid& grid,
                   const Arguments&... arguments) {
    allow_shared_bytes(kernel, grid.shared_bytes);
    cudaLaunchConfig_t config{};
    config.gridDim = static_cast<unsigned>(grid.blocks);
    config.blockDim = grid.threads;
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream_;
    config.attrs = option;
    config.numAttrs = option == nullptr ? 0 : 1;
    if (is_well()) status_ = cudaLaunchKernelEx(&config, kernel, arguments...);
  }

  // The limit belongs to the kernel, which other host threads launch too. So it is only ever set to
  // the most that the GPU allows, and no thread can lower it under another. cudaFuncSetAttribute
  // would erase an error that the caller has yet to read.
  template <class Kernel>
  void allow_shared_bytes(Kernel kernel, std::size_t bytes) {
    if (bytes == 0) return;
    const cudaFuncAttributes attributes = attributes_of(kernel);
    if (static_cast<int>(bytes) <= attributes.maxDynamicSharedSizeBytes) return;
    const auto limit = static_cast<int>(most_shared_bytes() - attributes.sharedSizeBytes);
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

  cudaStream_t stream_;
  cudaError_t status_ = cudaSuccess;
};

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
