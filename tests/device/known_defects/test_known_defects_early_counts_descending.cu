// Known defect 1: BlockRadixRankMatchEarlyCounts ranks in ascending order when asked to descend.

#include <cstdint>
#include <vector>

#include "device/known_defects/rank_reproducer.cuh"
#include "reference/radix_rank.h"
#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

template <cub::WarpMatchAlgorithm Match>
using Rank = cub::BlockRadixRankMatchEarlyCounts<128, 5, true, cub::BLOCK_SCAN_WARP_SCANS, Match>;

void reproduce(std::uint64_t seed) {
  const auto keys = test_util::random_values<std::uint32_t>(512, seed);
  const auto ranks = known_defects::ranks_on_device<Rank<cub::WARP_MATCH_ANY>, 4>(keys, 5, 128);
  test_util::expect_equal(
      "ranks of the other match algorithm",
      known_defects::ranks_on_device<Rank<cub::WARP_MATCH_ATOMIC_OR>, 4>(keys, 5, 128), ranks);
  support::judge_defect(1, ranks, reference::stable_ranks(keys, {0, 5}, true),
                        ranks == reference::stable_ranks(keys, {0, 5}, false));
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 1; docs/known-defects.md describes it.");
  suite.add("early_counts_descending", [&] { reproduce(suite.seed()); });
  return suite.run(argc, argv);
}
