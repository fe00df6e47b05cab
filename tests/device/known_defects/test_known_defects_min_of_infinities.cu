// Known defect 8: DeviceReduce::Min of values that are all +inf is the largest finite float.

#include <cstddef>
#include <cub/device/device_reduce.cuh>
#include <limits>
#include <vector>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

void reproduce() {
  using Limits = std::numeric_limits<float>;
  const test_util::DeviceBuffer<float> values(std::vector<float>(10, Limits::infinity()));
  const test_util::DeviceBuffer<float> result(1);
  std::size_t bytes = 0;
  WARPBOOK_CHECK(cub::DeviceReduce::Min(nullptr, bytes, values.data(), result.data(), 10));
  const test_util::DeviceBuffer<std::byte> scratch(bytes);
  WARPBOOK_CHECK(cub::DeviceReduce::Min(scratch.data(), bytes, values.data(), result.data(), 10));

  const float least = result.to_host().front();
  support::judge_defect(8, least, Limits::infinity(), least == Limits::max());
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 8; docs/known-defects.md describes it.");
  suite.add("min_of_infinities", reproduce);
  return suite.run(argc, argv);
}
