// Emptying the L2 cache before a timed run, which would otherwise find the last run's data there.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

#include "test_util/buffers.h"
#include "test_util/cuda_check.h"

namespace test_util {
namespace detail {

// Reads zeros, but the compiler cannot know that and drop the loads.
template <class Word>
__global__ void read_all(const Word* words, std::size_t count, unsigned* sink) {
  unsigned seen = 0;
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += stride) {
    const Word word = words[i];
    seen |= word.x | word.y | word.z | word.w;
  }
  if (seen != 0) *sink = seen;
}

}  // namespace detail

class L2Evictor {
 public:
  explicit L2Evictor(const cudaDeviceProp& device)
      : zeros_(bytes(device) / sizeof(uint4)), sink_(1) {
    zeros_.fill_bytes(0);
  }

  // At least 256 MiB, so that the host has enqueued the timed work before the read ends.
  static std::size_t bytes(const cudaDeviceProp& device) {
    return std::max(std::size_t{256} << 20U, 4 * static_cast<std::size_t>(device.l2CacheSize));
  }

  // By reading. Writing would leave dirty lines for the timed work to flush.
  void evict(cudaStream_t stream) const {
    detail::read_all<<<2048, 256, 0, stream>>>(zeros_.data(), zeros_.size(), sink_.data());
    WARPBOOK_CHECK(cudaGetLastError());
  }

 private:
  DeviceBuffer<uint4> zeros_;
  DeviceBuffer<unsigned> sink_;
};

}  // namespace test_util
