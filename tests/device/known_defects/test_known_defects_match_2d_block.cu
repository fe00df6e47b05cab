// Known defect 4: BlockRadixRankMatch gives wrong ranks in a 2-D block.
//
// DO NOT CHANGE THE SHAPE OR THE SCAN: with others this kernel never returns (known defect 5).

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/known_defects/rank_reproducer.cuh"
#include "reference/radix_rank.h"
#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

void reproduce(std::uint64_t seed) {
  using Rank = cub::BlockRadixRankMatch<32, 5, false, cub::BLOCK_SCAN_WARP_SCANS, 4>;
  const auto keys = test_util::random_values<std::uint32_t>(512, seed);
  const auto ranks = known_defects::ranks_on_device<Rank, 4>(keys, 5, dim3(32, 4));
  const auto right = reference::stable_ranks(keys, {0, 5}, false);

  // The scan of the digit counts goes wrong part of the way along.
  bool low_digits_are_right = true;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i] % 32 < 16 && ranks[i] != right[i]) low_digits_are_right = false;
  }
  support::judge_defect(4, ranks, right, low_digits_are_right);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 4; docs/known-defects.md describes it.");
  suite.add("match_2d_block", [&] { reproduce(suite.seed()); });
  return suite.run(argc, argv);
}
