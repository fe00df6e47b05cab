// Holds all but two of the GPU's multiprocessors, until it is destroyed or for 5 to 10 seconds.
#pragma once

#include <cuda_runtime.h>

#include "test_util.h"

namespace contract {

class HeldGpu {
 public:
  // Throws CannotRun if the GPU runs one kernel at a time.
  explicit HeldGpu(const cudaDeviceProp& device);
  HeldGpu(const HeldGpu&) = delete;
  HeldGpu& operator=(const HeldGpu&) = delete;
  ~HeldGpu();

  [[nodiscard]] bool is_still_held() const { return cudaStreamQuery(holder_) == cudaErrorNotReady; }

 private:
  test_util::Stream holder_;
  test_util::PinnedBuffer<int> flags_{2};
};

}  // namespace contract
