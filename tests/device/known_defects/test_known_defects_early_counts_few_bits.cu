// Known defect 3: BlockRadixRankMatchEarlyCounts does not compile for digits of under 5 bits.

#include <cstdint>
#include <vector>

#include "device/known_defects/rank_reproducer.cuh"
#include "reference/radix_rank.h"
#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

#ifdef COMPILER_REFUSES  // Defined by CMake if the kernels fail with a zero-sized array.
void reproduce(std::uint64_t /*seed*/) { support::report_defect(3, true); }
#else
template <int Bits>
void check_ranks(const known_defects::Keys& keys) {
  using Rank = cub::BlockRadixRankMatchEarlyCounts<128, Bits, false>;
  test_util::expect_equal("ranks", known_defects::ranks_on_device<Rank, 4>(keys, Bits, 128),
                          reference::stable_ranks(keys, {0, Bits}, false));
}

void reproduce(std::uint64_t seed) {
  const auto keys = test_util::random_values<std::uint32_t>(512, seed);
  check_ranks<1>(keys);
  check_ranks<4>(keys);
  support::report_defect(3, false);
}
#endif

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 3; docs/known-defects.md describes it.");
  suite.add("early_counts_few_bits", [&] { reproduce(suite.seed()); });
  return suite.run(argc, argv);
}
