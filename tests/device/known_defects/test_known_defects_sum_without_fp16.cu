// Known defect 15: with CCCL's 16-bit floats turned off, the sum of four floats is the first one.

#define CCCL_DISABLE_FP16_SUPPORT

#include <cub/block/block_reduce.cuh>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

__global__ void sum_four(float* sum) {
  using Reduce = cub::BlockReduce<float, 1>;
  __shared__ Reduce::TempStorage storage;
  float items[] = {1, 2, 4, 8};
  *sum = Reduce(storage).Sum(items);
}

void reproduce() {
  cudaFuncAttributes kernel{};
  WARPBOOK_CHECK(cudaFuncGetAttributes(&kernel, sum_four));
  if (kernel.ptxVersion < 80) throw support::CannotRun("needs a build for sm_80 or later");

  const test_util::DeviceBuffer<float> result(1);
  sum_four<<<1, 1>>>(result.data());
  WARPBOOK_CHECK(cudaGetLastError());
  const cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaErrorAssert) {  // The same fault, where CUB's assertions are on.
    support::report_defect(15, true);
    return;
  }
  WARPBOOK_CHECK(status);
  const float sum = result.to_host().front();
  support::judge_defect(15, sum, 15.0F, sum == 1);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 15; docs/known-defects.md describes it.");
  suite.add("sum_without_fp16", reproduce);
  return suite.run(argc, argv);
}
