// Known defect 9: thrust::inclusive_scan adds in the input's type, however wide the output's is.

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cstdint>
#include <vector>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

void reproduce() {
  const test_util::DeviceBuffer<std::uint8_t> ones(std::vector<std::uint8_t>(260, 1));
  const test_util::DeviceBuffer<std::uint64_t> sums(ones.size());
  thrust::inclusive_scan(thrust::device, ones.data(), ones.data() + ones.size(), sums.data());

  const std::uint64_t last = sums.to_host().back();
  support::judge_defect(9, last, std::uint64_t{260}, last == 260 % 256);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 9; docs/known-defects.md describes it.");
  suite.add("narrow_scan", reproduce);
  return suite.run(argc, argv);
}
