// Known defect 7: a descending sort of floats by their sign bit puts zeros with the positives in a
// small array, and with the negatives in a large one.

#include <algorithm>
#include <cstddef>
#include <cub/device/device_radix_sort.cuh>
#include <vector>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

// Fails unless the result is one of the two stable groupings.
bool zeros_go_with_positives(int count) {
  std::vector<float> keys(count);
  for (int i = 0; i < count; ++i) keys[i] = static_cast<float>(i % 3 - 1);
  const test_util::DeviceBuffer<float> in(keys);
  const test_util::DeviceBuffer<float> out(keys.size());
  std::size_t bytes = 0;
  const auto sort = [&](void* scratch) {
    WARPBOOK_CHECK(cub::DeviceRadixSort::SortKeysDescending(scratch, bytes, in.data(), out.data(),
                                                            count, 31, 32));
  };
  sort(nullptr);
  const test_util::DeviceBuffer<std::byte> scratch(bytes);
  sort(scratch.data());

  const std::vector<float> sorted = out.to_host();
  const bool with_positives = sorted.front() == 0;
  std::stable_partition(keys.begin(), keys.end(),
                        [&](float key) { return key > 0 || (key == 0 && with_positives); });
  test_util::expect_equal("keys, grouped by sign", sorted, keys);
  return with_positives;
}

void reproduce() {
  const bool when_small = zeros_go_with_positives(3);
  const bool when_large = zeros_go_with_positives(999999);
  support::judge_defect(7, when_large, when_small, when_small && !when_large);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 7; docs/known-defects.md describes it.");
  suite.add("sort_by_sign", reproduce);
  return suite.run(argc, argv);
}
