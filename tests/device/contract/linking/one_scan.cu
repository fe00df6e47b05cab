#include <vector>

#include "device/contract/linking/units.h"
#include "test_util/buffers.h"
#include "test_util/compare.h"
#include "warpbook/device/scan.cuh"

void call_one_scan(warpbook::Workspace& workspace) {
  constexpr int count = 200000;
  const test_util::DeviceBuffer<int> ones(std::vector<int>(count, 1));
  WARPBOOK_CHECK(
      warpbook::inclusive_scan(ones.data(), count, ones.data(), warpbook::Sum{}, workspace));
  WARPBOOK_CHECK(cudaStreamSynchronize(workspace.stream()));
  test_util::expect_equal("the last running sum", ones.to_host().back(), count);
}
