// warpbook's reductions count in 64 bits. These cases are alone, so that CTest shows a skip on a
// GPU with too little memory for them.

#include <cstdint>

#include "device/reduce/scratch.cuh"
#include "support/periodic.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/exact_sum.cuh"
#include "warpbook/device/reduce.cuh"

namespace {

using reduce_test::Scratch;
using support::two_to_32;
using test_util::concat;

void check_past_32_bits() {
  constexpr std::uint64_t most = two_to_32 + 100003;
  support::require_free_memory(most);
  const auto values = support::periodic_values(most);
  const Scratch scratch;
  test_util::DeviceBuffer<std::uint64_t> sum(1);
  for (const std::uint64_t end :
       {two_to_32 / 2 + 1, two_to_32 - 1, two_to_32, two_to_32 + 2, most}) {
    for (const std::uint64_t first : {0, 1}) {  // values[0] is 0, so the sum is the same.
      sum.poison();
      WARPBOOK_CHECK(warpbook::reduce(values.data() + first, end - first, sum.data(),
                                      warpbook::Sum{}, scratch.data(), Scratch::bytes));
      test_util::expect_equal(concat("sum from ", first, " to ", end), sum.to_host().front(),
                              support::periodic_sum(end));
    }
  }
}

void check_exact_sum() {
  constexpr std::uint64_t count = two_to_32 + 100000003;  // Enough more to show in a float.
  support::require_free_memory(count * sizeof(float));
  const auto values = support::periodic_values<float>(count);
  const Scratch scratch;
  const test_util::DeviceBuffer<float> sum(1);
  WARPBOOK_CHECK(
      warpbook::exact_sum(values.data(), count, sum.data(), scratch.data(), Scratch::bytes));
  test_util::expect_equal("sum", sum.to_host().front(),
                          static_cast<float>(support::periodic_sum(count)));
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's reductions on more than 2^32 values.");
  suite.add("u8_to_u64", two_to_32, check_past_32_bits);
  suite.add("exact_sum", two_to_32, check_exact_sum);
  return suite.run(argc, argv);
}
