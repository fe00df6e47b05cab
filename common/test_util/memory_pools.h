// Some virtual GPUs have no memory pools, and so no cudaMallocAsync.
#pragma once

#include <cuda_runtime.h>

#include "test_util/cuda_check.h"
#include "test_util/errors.h"

namespace test_util {

// Of the current GPU. A case of a suite passes CannotRun, so that the other cases still run.
template <class Otherwise = Skip>
void require_memory_pools() {
  int device = 0;
  int has_pools = 0;
  WARPBOOK_CHECK(cudaGetDevice(&device));
  WARPBOOK_CHECK(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device));
  if (has_pools == 0) throw Otherwise("this GPU has no memory pools, which cudaMallocAsync needs");
}

}  // namespace test_util
