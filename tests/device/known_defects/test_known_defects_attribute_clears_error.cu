// Known defect 14: a successful cudaFuncSetAttribute erases the error that an earlier call left.

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

__global__ void nothing() {}

void reproduce() {
  test_util::expect("there is no device -1", cudaSetDevice(-1) == cudaErrorInvalidDevice);
  WARPBOOK_CHECK(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  const int last_error = cudaGetLastError();
  support::judge_defect<int>(14, last_error, cudaErrorInvalidDevice, last_error == cudaSuccess);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 14; docs/known-defects.md describes it.");
  suite.add("attribute_clears_error", reproduce);
  return suite.run(argc, argv);
}
