// A counter in scratch, from which blocks learn their order. It starts at zero.
//
// CUDA does not promise to start blocks by their index. A block that waits only for lower tickets,
// though, waits for blocks that are already running.
#pragma once

#include <cuda_runtime.h>

#include <cuda/atomic>

namespace warpbook::detail {

class Tickets {
 public:
  // Not atomicAdd: the compiler would gather a warp's calls into one, and wait for its result at
  // once in order to share it. It treats an atomicInc that never wraps alike, hence the lower
  // limit.
  __device__ unsigned draw() { return atomicInc(&drawn_, ~1U); }

  // One thread of each of so many blocks calls it once. The last gets blocks - 1, and leaves a
  // zero.
  __device__ unsigned draw_once(unsigned blocks) { return atomicInc(&drawn_, blocks - 1); }

  // Each whole block calls it once. The last sees all that the others wrote before their calls, and
  // leaves the counter at zero.
  __device__ __forceinline__ bool is_last_to_finish(unsigned blocks = gridDim.x) {
    __syncthreads();
    bool is_last = false;
    if (threadIdx.x == 0) {
      const cuda::atomic_ref<unsigned, cuda::thread_scope_device> drawn(drawn_);
      is_last = drawn.fetch_add(1, cuda::memory_order_acq_rel) == blocks - 1;
      if (is_last) drawn.store(0, cuda::memory_order_relaxed);
    }
    return __syncthreads_or(is_last) != 0;
  }

 private:
  unsigned drawn_;
};

}  // namespace warpbook::detail
