#include <algorithm>

#include "device/contract/held_gpu.h"
#include "support/cases.h"

namespace contract {
namespace {

__global__ void occupy(const volatile int* released) {
  const long long start = clock64();
  while (*released == 0 && clock64() - start < 10'000'000'000) __nanosleep(100'000);
}

}  // namespace

HeldGpu::HeldGpu(const cudaDeviceProp& device) {
  const test_util::Stream other;
  *flags_.data() = 0;
  const auto shared_bytes = static_cast<int>(device.sharedMemPerBlockOptin);
  WARPBOOK_CHECK(
      cudaFuncSetAttribute(occupy, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
  occupy<<<std::max(device.multiProcessorCount - 2, 1), 1, shared_bytes, holder_>>>(flags_.data());

  // CUDA does not promise to run two kernels at once, so first see that it does. This one ends at
  // once, since the second flag is not 0.
  occupy<<<1, 1, shared_bytes, other>>>(flags_.data() + 1);
  WARPBOOK_CHECK(cudaStreamSynchronize(other));
  if (!is_still_held()) throw support::CannotRun("kernels run one at a time");
}

HeldGpu::~HeldGpu() {
  *static_cast<volatile int*>(flags_.data()) = 1;
  cudaStreamSynchronize(holder_);  // The next checked call reports an error here.
}

}  // namespace contract
