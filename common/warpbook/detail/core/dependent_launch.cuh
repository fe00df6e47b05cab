// A kernel's side of a programmatic dependent launch, which Launcher::launch_overlapping() makes.
// GPUs before sm_90 have none, and there each kernel ends before the next starts.
#pragma once

#include <cuda_runtime.h>

namespace warpbook::detail {

// Lets the next kernel start before this one ends.
__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// Every thread of that kernel calls it before it touches what the previous one writes.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

}  // namespace warpbook::detail
