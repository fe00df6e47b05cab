#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "support/host_support.h"
#include "test_util/compare.h"
#include "test_util/format.h"
#include "test_util/lines.h"
#include "test_util/median.h"

namespace {

using test_util::Failure;
using testing::HasSubstr;
using testing::Not;
using Doubles = std::vector<double>;

constexpr double nan = std::numeric_limits<double>::quiet_NaN();
constexpr double inf = std::numeric_limits<double>::infinity();

TEST(ExpectEqual, NamesThePlaceTheCountAndTheFirstFewMismatches) {
  const std::vector<std::uint8_t> actual{0, 65, 65, 65, 65, 65, 65, 65};
  const std::vector<std::uint8_t> expected(8);
  const int line = __LINE__ + 1;
  const auto check = [&] { test_util::expect_equal("bytes", actual, expected); };
  const std::string message = support::thrown<Failure>(check);
  EXPECT_THAT(message, HasSubstr("test_checks.cpp:" + std::to_string(line) + ": bytes: 7 of 8"));
  EXPECT_THAT(message, HasSubstr("[1] expected 0, got 65"));
  EXPECT_THAT(message, Not(HasSubstr("[6]")));
}

TEST(ExpectEqual, FailsOnAPrefixAndOnTheLastElement) {
  EXPECT_THROW(test_util::expect_equal("", Doubles{1}, Doubles{1, 2}), Failure);
  EXPECT_THROW(test_util::expect_equal("", Doubles{1, 3}, Doubles{1, 2}), Failure);
  EXPECT_NO_THROW(test_util::expect_equal("", Doubles{1, 2}, Doubles{1, 2}));
}

TEST(Checks, NeverPassANan) {
  EXPECT_THROW(test_util::expect_equal("", nan, nan), Failure);
  EXPECT_THROW(test_util::expect_near("", nan, 1.0, inf), Failure);
  EXPECT_THROW(test_util::expect_near("", 1.0, nan, inf), Failure);
  EXPECT_THROW(test_util::expect_near("", 1.0, 2.0, nan), Failure);
  EXPECT_THROW(test_util::expect_near_in_norm("", Doubles{1, nan}, Doubles{1, 1}, inf), Failure);
}

TEST(ExpectNear, HoldsUpToTheToleranceAndNoFurther) {
  EXPECT_THROW(test_util::expect_near("", 1.5F, 1.0, 0.49), Failure);
  EXPECT_THROW(test_util::expect_near("", 1.0F, 1 + 1e-10, 1e-11), Failure);
  EXPECT_THROW(test_util::expect_near("", inf, 1.0, inf), Failure);
  EXPECT_THROW(test_util::expect_near("", inf, -inf, inf), Failure);
  EXPECT_NO_THROW(test_util::expect_near("", 1.5F, 1.0, 0.5));
  EXPECT_NO_THROW(test_util::expect_near("", inf, inf, 0));
}

TEST(ExpectNearInNorm, AddsUpErrorsThatWouldEachPass) {
  const std::vector<std::complex<float>> actual(4, {0, 1});
  const std::vector<std::complex<double>> expected(4);
  EXPECT_THROW(test_util::expect_near_in_norm("", actual, expected, 1.999), Failure);
  EXPECT_NO_THROW(test_util::expect_near_in_norm("", actual, expected, 2));
}

TEST(ExpectLines, CountsDuplicates) {
  const auto check = [](const char* text) {
    return support::thrown<Failure>(
        [&] { test_util::expect_lines_in_any_order("", text, {"a", "a", "b"}); });
  };
  EXPECT_THAT(check("a\nb\n"), HasSubstr("- \"a\" (expected 2, got 1)"));
  EXPECT_THAT(check("a\nb\nb\n"), HasSubstr("+ \"b\" (expected 1, got 2)"));
  EXPECT_THAT(check("a\na\nb\n\n"), HasSubstr("+ \"\" (expected 0, got 1)"));
  EXPECT_EQ(check("b\na\na\n"), "(nothing thrown)");
}

TEST(GuaranteedDigits, StopsWhereTheBoundDoes) {
  EXPECT_EQ(test_util::guaranteed_digits(3.14161, 3.14159, 1e-3), "3.14");
  EXPECT_EQ(test_util::guaranteed_digits(0.1, 0.02, 0.5), "0.02 +- 0.5");
  EXPECT_EQ(test_util::guaranteed_digits(-0.0, 0, 0), "0");
  EXPECT_EQ(test_util::guaranteed_digits(inf, inf, 0), "inf");
}

TEST(GuaranteedDigitsProperty, EveryValueWithinTheBoundPrintsTheSame) {
  test_util::Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double expected = 1000 * random.value<double>();
    const double tolerance = std::pow(10, 6 * random.value<double>() - 3);
    const double actual = expected + tolerance * random.value<double>();
    ASSERT_EQ(test_util::guaranteed_digits(actual, expected, tolerance),
              test_util::guaranteed_digits(expected, expected, tolerance));
  }
}

TEST(ExactDigits, AreTheShortestThatReadBack) {
  EXPECT_EQ(test_util::exact_digits(0.1F), "0.1");
  EXPECT_EQ(test_util::exact_digits(-2.2250738585072014e-308), "-2.2250738585072014e-308");
  EXPECT_EQ(test_util::exact_digits(~std::uint64_t{0}), "18446744073709551615");
}

TEST(ExpectNear, TakesOneToleranceForAVector) {
  const std::vector<double> expected{1, 2, 3};
  test_util::expect_near("sums", std::vector<float>{1.25F, 2, 2.75F}, expected, 0.25);
  EXPECT_THAT(support::thrown<test_util::Failure>([&] {
                test_util::expect_near("sums", std::vector<float>{1, 2.5F, NAN}, expected, 0.25);
              }),
              testing::HasSubstr("2 of 3 values wrong\n  [1] expected 2 +- 0.25, got 2.5"));
}

TEST(Median, LeavesOutTheWarmUpAndIgnoresAnOutlier) {
  const auto median = [](int runs) {
    const double times[] = {900, 800, 7, 500, 5, 6};
    int next = 0;
    return test_util::detail::median_after_warm_up([&] { return times[next++]; }, runs, 2);
  };
  EXPECT_EQ(median(3), 7);
  EXPECT_EQ(median(4), 6.5);
  EXPECT_THROW(median(0), std::invalid_argument);
}

}  // namespace
