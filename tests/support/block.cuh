// What a test's kernel needs to know of its block, whatever the block's shape.
#pragma once

#include <cuda_runtime.h>

#include "support/poison.h"

namespace support {

// x counts fastest, as in CUB.
__device__ inline int linear_thread() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Shared memory often starts as zeros, which hides a collective that reads what it never wrote.
template <class Storage>
__device__ void poison_storage(Storage& storage) {
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  constexpr unsigned bytes = sizeof(Storage);
  for (unsigned i = linear_thread(); i < bytes; i += threads) {
    reinterpret_cast<unsigned char*>(&storage)[i] = poison_byte;
  }
  __syncthreads();
}

}  // namespace support
