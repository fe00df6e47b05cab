// The blocks of a thread block cluster, which Grid::cluster_blocks asks for. GPUs before sm_90 have
// none, and there each block is alone.
#pragma once

#include <cuda_runtime.h>

namespace warpbook::detail {

struct Cluster {
  unsigned shift;  // It has 2^shift blocks.

  [[nodiscard]] __device__ unsigned number() const { return blockIdx.x >> shift; }
  [[nodiscard]] __device__ bool leads() const { return takes(0); }

  // Its blocks take work items in turn.
  [[nodiscard]] __device__ bool takes(unsigned item) const {
    return ((item ^ blockIdx.x) & ((1U << shift) - 1)) == 0;
  }

  // A barrier for all its threads, which orders global memory too.
  __device__ void sync() const {
#if __CUDA_ARCH__ >= 900
    if (shift > 0) {
      asm volatile("barrier.cluster.arrive;\nbarrier.cluster.wait;" ::: "memory");
      return;
    }
#endif
    __syncthreads();
  }
};

}  // namespace warpbook::detail
