#include <algorithm>
#include <complex>
#include <cstdint>

#include "support/host_support.h"
#include "test_util/inputs.h"

namespace {

// Every expected-output file rests on this sequence.
TEST(Inputs, AreSplitMix64) {
  EXPECT_THAT(test_util::random_values<std::uint64_t>(3, 0),
              testing::ElementsAre(0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F));
}

TEST(Inputs, TakeAFloatFromTheTopBitsAndTheRealPartFirst) {
  const std::complex<float> expected(0xE220A8 / 8388608.0F - 1, 0x6E789E / 8388608.0F - 1);
  EXPECT_EQ(test_util::random_values<std::complex<float>>(1, 0).front(), expected);
}

TEST(Inputs, DependOnTheSeed) {
  EXPECT_NE(test_util::random_values<int>(4, 1), test_util::random_values<int>(4, 2));
}

TEST(Inputs, FillTheirRanges) {
  const auto doubles = test_util::random_values<double>(10000, 1);
  const auto [low, high] = std::minmax_element(doubles.begin(), doubles.end());
  EXPECT_TRUE(-1 <= *low && *low < -0.99);
  EXPECT_TRUE(0.99 < *high && *high < 1);

  const auto dice = test_util::random_positive_integers<int>(1000, 6, 1);
  EXPECT_EQ(*std::min_element(dice.begin(), dice.end()), 1);
  EXPECT_EQ(*std::max_element(dice.begin(), dice.end()), 6);
}

}  // namespace
