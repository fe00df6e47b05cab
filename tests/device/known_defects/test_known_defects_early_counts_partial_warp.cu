// Known defect 2: BlockRadixRankMatchEarlyCounts compiles for a block with a partial warp, and
// gives wrong ranks.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "device/known_defects/rank_reproducer.cuh"
#include "reference/radix_rank.h"
#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

#ifdef COMPILER_REFUSES  // Defined by CMake if a static assertion rejects the kernel.
void reproduce(std::uint64_t /*seed*/) { support::report_defect(2, false); }
#else
void reproduce(std::uint64_t seed) {
  using Rank = cub::BlockRadixRankMatchEarlyCounts<130, 5, false>;
  const auto keys = test_util::random_values<std::uint32_t>(130, seed);
  const auto ranks = known_defects::ranks_on_device<Rank, 1>(keys, 5, 130);

  // The class counts four warps and takes the fourth for the partial one. So the fourth and fifth
  // go wrong, and the first three rank as if the tile ended at 128 keys.
  const auto of_128 =
      reference::stable_ranks(known_defects::Keys(keys.begin(), keys.begin() + 128), {0, 5}, false);
  support::judge_defect(2, ranks, reference::stable_ranks(keys, {0, 5}, false),
                        std::equal(ranks.begin(), ranks.begin() + 96, of_128.begin()));
}
#endif

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 2; docs/known-defects.md describes it.");
  suite.add("early_counts_partial_warp", [&] { reproduce(suite.seed()); });
  return suite.run(argc, argv);
}
