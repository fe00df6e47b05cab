// Known defect 6: a vectorised BlockStore faults on an unaligned pointer, where its documentation
// says that it falls back to plain stores.

#include <cub/block/block_store.cuh>
#include <numeric>
#include <vector>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

__global__ void store_tile(int* tile) {
  using Store = cub::BlockStore<int, 32, 4, cub::BLOCK_STORE_VECTORIZE>;
  __shared__ Store::TempStorage storage;
  const int first = 1 + 4 * static_cast<int>(threadIdx.x);
  int items[] = {first, first + 1, first + 2, first + 3};
  Store(storage).Store(tile, items);
}

void reproduce() {
  std::vector<int> values(1 + 128);
  const test_util::DeviceBuffer<int> base(values);
  store_tile<<<1, 32>>>(base.data() + 1);
  WARPBOOK_CHECK(cudaGetLastError());
  const cudaError_t status = cudaDeviceSynchronize();
  const bool is_present = status == cudaErrorMisalignedAddress;
  if (!is_present) {
    WARPBOOK_CHECK(status);
    std::iota(values.begin(), values.end(), 0);
    test_util::expect_equal("stored values", base.to_host(), values);
  }
  support::report_defect(6, is_present);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 6; docs/known-defects.md describes it.");
  suite.add("unaligned_block_store", reproduce);
  return suite.run(argc, argv);
}
