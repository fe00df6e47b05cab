// warpbook::reduce counts in 64 bits. This case is alone, so that CTest shows a skip on a
// GPU with too little memory for it.

#include <cstdint>

#include "device/reduce/scratch.cuh"
#include "support/periodic.cuh"
#include "support/suite.h"
#include "test_util.h"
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

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::reduce around 2^31 and 2^32 values.");
  suite.add("u8_to_u64", two_to_32, check_past_32_bits);
  return suite.run(argc, argv);
}
