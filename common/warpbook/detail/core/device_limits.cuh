// Asks what the current GPU offers a kernel, and raises the kernel's limit on shared memory.
// After an error it makes no more CUDA calls, and keeps that error.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"

namespace warpbook::detail {

// What a kernel may use without asking, static and dynamic together.
inline constexpr std::size_t default_shared_bytes = 48 << 10;

inline namespace WARPBOOK_DETAIL_BUILD {

class DeviceLimits {
 public:
  [[nodiscard]] cudaError_t status() const { return status_; }

  std::uint64_t multiprocessors() { return attribute<cudaDevAttrMultiProcessorCount>(); }

  // That one block can have.
  std::size_t max_shared_bytes() { return attribute<cudaDevAttrMaxSharedMemoryPerBlockOptin>(); }

  // How many blocks the GPU runs at once: 0 if it has too little shared memory for one.
  template <class Kernel>
  std::uint64_t resident_blocks(Kernel kernel, int threads, std::size_t shared_bytes = 0) {
    if (shared_bytes > max_shared_bytes()) return 0;
    const std::uint64_t shape = std::uint64_t{shared_bytes} << 16U | threads;
    return multiprocessors() * remembered<int>(kernel, shape, [&](int& each) {
             allow_shared_bytes(kernel, shared_bytes);
             if (!is_well()) return status_;
             return cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads,
                                                                  shared_bytes);
           });
  }

 protected:
  struct KernelFacts {
    int ptx_version;
    std::size_t static_shared_bytes;
  };

  [[nodiscard]] bool is_well() const { return status_ == cudaSuccess; }

  template <class Kernel>
  KernelFacts facts_of(Kernel kernel) {
    return remembered<KernelFacts>(kernel, 0, [&](KernelFacts& facts) {
      cudaFuncAttributes attributes{};
      const cudaError_t status = cudaFuncGetAttributes(&attributes, kernel);
      facts = {attributes.ptxVersion, attributes.sharedSizeBytes};
      return status;
    });
  }

  // The limit belongs to the kernel, which other host threads launch too. So it is only ever set to
  // the most that the GPU allows, and no thread can lower it under another. It is not remembered,
  // since cudaDeviceReset may undo it. cudaFuncSetAttribute would erase an error that the caller
  // has yet to read.
  template <class Kernel>
  void allow_shared_bytes(Kernel kernel, std::size_t bytes) {
    if (bytes == 0) return;
    const std::size_t static_bytes = facts_of(kernel).static_shared_bytes;
    if (static_bytes + bytes <= default_shared_bytes) return;
    cudaFuncAttributes attributes{};
    if (is_well()) status_ = cudaFuncGetAttributes(&attributes, kernel);
    if (static_cast<int>(bytes) <= attributes.maxDynamicSharedSizeBytes) return;
    const auto limit = static_cast<int>(max_shared_bytes() - static_bytes);
    cudaKernel_t handle = nullptr;
    if (is_well()) status_ = cudaGetKernel(&handle, kernel);
    if (!is_well()) return;
    status_ = cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                              limit, device_);
  }

  cudaError_t status_ = cudaSuccess;

 private:
  template <cudaDeviceAttr Which>
  int attribute() {
    return remembered<int>(
        nullptr, 0, [&](int& value) { return cudaDeviceGetAttribute(&value, Which, device_); });
  }

  // For an answer that is the same for the life of the process. Each host thread keeps its last few
  // for each kind of question, so it needs no lock. It has no destructor, so a call may come at
  // exit.
  template <class Answer, class Kernel, class Ask>
  Answer remembered(Kernel kernel, std::uint64_t shape, Ask ask) {
    struct Entry {
      bool is_known;
      int device;
      Kernel kernel;
      std::uint64_t shape;
      Answer answer;
    };
    constexpr unsigned capacity = 16;
    static thread_local Entry entries[capacity];
    static thread_local unsigned added;

    if (is_well() && device_ < 0) status_ = cudaGetDevice(&device_);
    if (!is_well()) return {};
    for (const Entry& entry : entries) {
      if (entry.is_known && entry.device == device_ && entry.kernel == kernel &&
          entry.shape == shape) {
        return entry.answer;
      }
    }
    Answer answer{};
    status_ = ask(answer);
    if (is_well()) entries[added++ % capacity] = {true, device_, kernel, shape, answer};
    return answer;
  }

  int device_ = -1;
};

}  // namespace WARPBOOK_DETAIL_BUILD

}  // namespace warpbook::detail
