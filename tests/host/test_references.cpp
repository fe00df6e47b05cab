// The references judge everything else, so they are held to answers worked out another way.

#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <vector>

#include "reference/collectives.h"
#include "reference/exact_sum.h"
#include "reference/fft.h"
#include "reference/pipeline.h"
#include "reference/printf.h"
#include "reference/quantile.h"
#include "reference/radix_rank.h"
#include "reference/radix_sort.h"
#include "reference/reduce.h"
#include "reference/sampling.h"
#include "reference/scan.h"
#include "reference/segmented.h"
#include "reference/select.h"
#include "support/host_support.h"
#include "support/known_sums.h"

namespace {

using testing::ElementsAre;

TEST(Fft, EqualsTheDefinition) {
  constexpr long double pi = 3.14159265358979323846L;
  for (const std::size_t n : {1, 2, 3, 4, 5, 31, 32, 33, 100, 512, 1009}) {
    const auto signal = test_util::random_values<std::complex<float>>(n, n);
    const reference::Spectrum spectrum = reference::Fft(n)(signal.data());
    ASSERT_EQ(spectrum.size(), n);
    for (std::size_t k = 0; k < n; ++k) {
      std::complex<long double> sum;
      for (std::size_t j = 0; j < n; ++j) {
        sum += std::complex<long double>(signal[j]) * std::polar(1.0L, -2 * pi * (j * k % n) / n);
      }
      ASSERT_LT(std::abs(spectrum[k] - std::complex<double>(sum)), 1e-12) << n << ' ' << k;
    }
  }
}

TEST(PrefixSums, InterleaveRealAndImaginary) {
  const reference::Spectrum values{{1, 2}, {4, 8}};
  const reference::ScanOrder order = reference::any_scan_order;
  EXPECT_THAT(reference::prefix_sums(values, false, order).sums, ElementsAre(1, 3, 7, 15));
  EXPECT_THAT(reference::prefix_sums(values, true, order).sums, ElementsAre(0, 1, 3, 7));
}

TEST(StableRanks, KeepTiesInInputOrderInBothDirections) {
  const std::vector<unsigned> keys{0x12F, 0x210, 0x021, 0x305};
  EXPECT_THAT(reference::stable_ranks(keys, {4, 4}, false), ElementsAre(2, 1, 3, 0));
  EXPECT_THAT(reference::stable_ranks(keys, {4, 4}, true), ElementsAre(0, 2, 1, 3));
}

TEST(DigitPrefixes, AreIndexedByDigitInBothDirections) {
  const std::vector<unsigned> keys{3, 0, 3, 1, 7};
  EXPECT_THAT(reference::digit_prefixes(keys, {0, 2}, false), ElementsAre(0, 1, 2, 2));
  EXPECT_THAT(reference::digit_prefixes(keys, {0, 2}, true), ElementsAre(4, 3, 3, 0));
}

TEST(CountingLines, HoldEachNumberOnce) {
  EXPECT_THAT(reference::counting_lines(2), ElementsAre("0 1 2", "3 4 5"));
}

TEST(Sum, WidensIntegersAndSurvivesCancellation) {
  EXPECT_EQ(reference::sum(std::vector<std::int32_t>(3, -2000000000)), -6000000000);
  EXPECT_EQ(reference::sum(std::vector<std::uint32_t>(2, 4000000000)), 8000000000);
  EXPECT_EQ(reference::sum(std::vector<double>{1, 1e100, 1, -1e100}), 2);
}

template <class Float>
void expect_known_sums() {
  for (const auto& known : support::known_sums<Float>()) {
    EXPECT_EQ(support::exact_text(reference::exact_sum(known.values)),
              support::exact_text(known.sum))
        << known.name;
  }
}

TEST(ExactSum, GivesTheSumsWorkedOutOnPaper) {
  expect_known_sums<float>();
  expect_known_sums<double>();
}

// The hardware rounds the sum of two values correctly.
TEST(ExactSum, OfTwoValuesEqualsTheirFloatSum) {
  test_util::Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const int exponent = static_cast<int>(random.below(280)) - 151;
    const int gap = static_cast<int>(random.below(30));
    const float a = std::ldexp(random.value<float>(), exponent);
    const float b = std::ldexp(random.value<float>(), exponent - gap);
    ASSERT_EQ(reference::exact_sum<float>({a, b}), a + b) << std::hexfloat << a << " + " << b;
    const double c = std::ldexp(random.value<double>(), 7 * exponent);
    const double d = std::ldexp(random.value<double>(), 7 * exponent - 2 * gap);
    ASSERT_EQ(reference::exact_sum<double>({c, d}), c + d) << std::hexfloat << c << " + " << d;
  }
}

TEST(RunningSums, StartAfreshInEachSegment) {
  const std::vector<std::int8_t> values{100, 100, 100, -1, -2, -4};
  EXPECT_THAT(reference::running_sums(values, 3, false), ElementsAre(100, 200, 300, -1, -3, -7));
  EXPECT_THAT(reference::running_sums(values, 3, true), ElementsAre(0, 100, 200, 0, -1, -3));
  EXPECT_THAT(reference::running_error_bounds<float>({1, -2, 4, 8}, 2, false, 1 << 23),
              ElementsAre(1, 3, 4, 12));
}

TEST(Extremes, OfNoFloatsAreInfinite) {
  constexpr float inf = std::numeric_limits<float>::infinity();
  EXPECT_EQ(reference::min(std::vector<float>{}), inf);
  EXPECT_EQ(reference::max(std::vector<float>{}), -inf);
}

TEST(PositionLines, CountXFastest) {
  const auto lines = reference::position_lines({2, 2}, {2, 2, 2});
  ASSERT_EQ(lines.size(), 32);
  EXPECT_EQ(lines[8 + 6], "[1, 6]:\t\tx = 2, y = 1, z = 1");
}

template <class Key>
void expect_places_order_as_values(const std::vector<Key>& keys) {
  for (const Key a : keys) {
    for (const Key b : keys) {
      ASSERT_EQ(reference::ordered_bits(a) < reference::ordered_bits(b), a < b) << +a << ' ' << +b;
    }
  }
}

TEST(SortOrder, PlacesOrderAsValuesDo) {
  using Limits = std::numeric_limits<float>;
  expect_places_order_as_values(test_util::random_values<std::int8_t>(300, 1));
  expect_places_order_as_values(test_util::random_values<std::int64_t>(300, 1));
  expect_places_order_as_values(test_util::random_values<double>(300, 1));
  expect_places_order_as_values<float>({0.0F, -0.0F, Limits::denorm_min(), -Limits::denorm_min(),
                                        Limits::lowest(), Limits::infinity(), -Limits::infinity()});
  EXPECT_EQ(reference::ordered_bits(std::int8_t{-1}), 0x7FU);
  EXPECT_EQ(reference::ordered_bits(-1.0F), ~0xBF800000U);
}

TEST(SortOrder, KeepsTiesInBothDirections) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<float> keys = {nan, 0.0F, -0.0F, -nan, -1, 0.0F};
  EXPECT_THAT(reference::sort_order(keys, false, 0, 32), ElementsAre(4, 1, 2, 5, 0, 3));
  EXPECT_THAT(reference::sort_order(keys, true, 0, 32), ElementsAre(0, 3, 1, 2, 5, 4));
  EXPECT_THAT(reference::sort_order(keys, true, 31, 32), ElementsAre(0, 1, 2, 3, 5, 4));
  EXPECT_THAT(reference::sort_order(keys, false, 0, 8), ElementsAre(1, 2, 5, 0, 3, 4));
  EXPECT_THAT(reference::sort_order(keys, true, 32, 32), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST(Collectives, SoftmaxSharesOutEachRowByItself) {
  const float log_3 = std::log(3.0F);
  EXPECT_THAT(reference::softmax({0, log_3, 600, 600}, 2),
              testing::Pointwise(testing::DoubleNear(1e-7), {0.25, 0.75, 0.5, 0.5}));
}

TEST(Collectives, KeepsPositiveValuesAtTheFrontOfTheirRow) {
  const reference::KeptValues kept = reference::keep_positive({-1, 7, 5, 0, -2, -3, 3, 2, 1}, 3);
  EXPECT_THAT(kept.values, ElementsAre(7, 5, 0, 0, 0, 0, 3, 2, 1));
  EXPECT_THAT(kept.counts, ElementsAre(2, 0, 3));
}

TEST(Collectives, HistogramHasEmptyBinsToo) {
  EXPECT_THAT(reference::histogram<int>({3, 0, 3}, 5), ElementsAre(1, 0, 0, 2, 0));
}

TEST(Collectives, TopColumnsPreferTheEarlierOfATie) {
  EXPECT_THAT(reference::top_columns({1, 5, 5, 9, -1, -4, -2, -1}, 4, 3),
              ElementsAre(3, 1, 2, 0, 3, 2));
}

TEST(Collectives, GroupsAreOddEvenOrEmpty) {
  constexpr int most = std::numeric_limits<int>::max();
  const reference::GroupStatistics statistics =
      reference::group_statistics({9, 1, 2, 10, 1, 4, 3, most, most}, {0, 3, 3, 7, 9});
  EXPECT_THAT(statistics.means, ElementsAre(4, 0, 4.5, most));
  EXPECT_THAT(statistics.medians, ElementsAre(2, 0, 3.5, most));
}

TEST(Segmented, CombinesFromLeftToRightAndLeavesTheOutsideAlone) {
  const std::vector<int> digits{9, 1, 2, 3, 4, 9};
  const std::vector<int> offsets{1, 4, 4, 5};
  const auto append = [](int number, int digit) { return 10 * number + digit; };
  EXPECT_THAT(reference::segmented_reduce(digits, offsets, append, 0), ElementsAre(123, 0, 4));
  const std::vector<int> outside(6, -1);
  EXPECT_THAT(reference::inclusive<int>(append).of(digits, offsets, outside),
              ElementsAre(-1, 1, 12, 123, 4, -1));
  EXPECT_THAT(reference::exclusive(append, 7).of(digits, offsets, outside),
              ElementsAre(-1, 7, 71, 712, 7, -1));
  EXPECT_EQ(reference::reduce<int>(&digits[1], 3, append), 123);
}

TEST(Segmented, LeavesTheGapsAlone) {
  const std::vector<int> digits{1, 2, 9, 3};
  const reference::Segments segments{{0, 3, 3}, {2, 3, 4}};
  const auto append = [](int number, int digit) { return 10 * number + digit; };
  EXPECT_THAT(reference::segmented_reduce(digits, segments, append, 7), ElementsAre(712, 7, 73));
  EXPECT_THAT(reference::inclusive<int>(append, 7).of(digits, segments),
              ElementsAre(71, 712, 0, 73));
}

TEST(Segmented, RunningSumsStartAfreshAtEachOffset) {
  const std::vector<std::int64_t> offsets{0, 0, 3, 4};
  EXPECT_THAT(reference::running_sums<int>({1, 2, 4, 8}, offsets, false), ElementsAre(1, 3, 7, 8));
  EXPECT_THAT(reference::running_sums<int>({1, 2, 4, 8}, offsets, true), ElementsAre(0, 1, 3, 0));
  EXPECT_THAT(reference::row_offsets(2, 3), ElementsAre(0, 3, 6));
}

TEST(Select, BothPartsKeepTheirOrder) {
  const std::vector<int> values{5, 2, 3, 8, 1};
  const auto parts = reference::partition(values, [](int value) { return value % 2 == 0; });
  EXPECT_THAT(parts.selected, ElementsAre(2, 8));
  EXPECT_THAT(parts.rejected, ElementsAre(5, 3, 1));
  EXPECT_THAT((reference::filter_flagged<int, int>(values, {2, 0, 0, 0, 1})), ElementsAre(5, 1));
}

TEST(Select, AStencilChoosesInPlaceOfTheValues) {
  const auto is_even = [](int mark) { return mark % 2 == 0; };
  EXPECT_THAT((reference::filter<int, int>({5, 2, 3}, {4, 1, 0}, is_even)), ElementsAre(5, 3));
}

TEST(Select, RunOffsetsCloseWithTheEnd) {
  const std::vector<int> keys{4, 4, 9, 4, 4, 4};
  EXPECT_THAT(reference::run_offsets(keys), ElementsAre(0, 2, 3, 6));
  EXPECT_THAT(reference::runs_of(keys).begins, ElementsAre(0, 2, 3));
  EXPECT_THAT(reference::runs_of(keys).ends, ElementsAre(2, 3, 6));
  EXPECT_THAT(reference::run_offsets(std::vector<int>{}), ElementsAre(0));
  EXPECT_EQ(reference::runs_of<int>({}).count(), 0);
}

TEST(Select, ARunIsNamedByItsFirstKeyAndEachNanIsOne) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const std::vector<double> keys{-0.0, 0.0, nan, nan, 2, 2, 0.0};
  const auto runs = reference::run_length_encode<int>(keys);
  EXPECT_THAT(runs.totals, ElementsAre(2, 1, 1, 2, 1));
  EXPECT_TRUE(std::signbit(runs.keys.front()));
  const auto append = [](int number, int digit) { return 10 * number + digit; };
  const std::vector<int> digits{1, 2, 3, 4, 5, 6, 7};
  EXPECT_THAT(reference::reduce_by_key<int>(keys, digits, append).totals,
              ElementsAre(12, 3, 4, 56, 7));
  EXPECT_TRUE(reference::unique<int>({}).empty());
}

TEST(Select, GroupsAscendAndKeepTheirValuesInOrder) {
  const auto groups = reference::group_by<int, int>({7, -1, 7, -1, 3}, {5, 4, 3, 2, 1});
  EXPECT_THAT(groups.keys, ElementsAre(-1, 3, 7));
  EXPECT_THAT(groups.offsets, ElementsAre(0, 2, 3, 5));
  EXPECT_THAT(groups.values, ElementsAre(4, 2, 1, 5, 3));
}

TEST(References, GiveTiesToTheLowerIndexAndMarkEmptySlots) {
  const reference::TopK top = reference::top_k<int>({5, 7, 5, 7, 2}, {0, 4, 5}, 3, true);
  EXPECT_EQ(top.indices, (std::vector<std::int64_t>{1, 3, 0, 0, -1, -1}));
  EXPECT_EQ(top.key_bits, (std::vector<std::uint64_t>{7, 7, 5, 2, 0, 0}));
  EXPECT_EQ(top.filled, (std::vector<std::int64_t>{3, 1}));
}

TEST(References, TakeEachSegmentsOwnKInTheOrderOfTheInput) {
  const reference::TopK top =
      reference::top_k<int>({5, 7, 5, 9, 2}, {0, 4, 5}, 3, true, false, {9, -1});
  EXPECT_EQ(top.indices, (std::vector<std::int64_t>{0, 1, 3, -1, -1, -1}));
}

TEST(References, TakeQuantilesByEachOfNumPysMethods) {
  const auto take = [](const char* method, bool skips_nans = true) {
    return reference::quantiles<float>({8, NAN, 1, 4, 2}, {0, 5}, {0.5, 0.75}, method, skips_nans);
  };
  EXPECT_EQ(take("linear"), (std::vector<double>{3, 5}));
  EXPECT_EQ(take("lower"), (std::vector<double>{2, 4}));
  EXPECT_EQ(take("higher"), (std::vector<double>{4, 8}));
  EXPECT_EQ(take("nearest"), (std::vector<double>{4, 4}));
  EXPECT_TRUE(std::isnan(take("lower", false).front()));
}

// The known answers are those of the Random123 library.
TEST(References, MakePhiloxsKnownAnswers) {
  using Words = std::array<std::uint32_t, 4>;
  EXPECT_EQ(reference::philox({}, {}), (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(
      reference::philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
      (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

// The weights are 1 : 1 : 1 : 1. With seed 0 and step 0, the first uniform number is 0.88.
TEST(References, AllowOnlyTheTokenThatTheDrawFallsOn) {
  const std::vector<float> logits{-INFINITY, 2, 2, 2, 2};
  const auto allowed = [&](const reference::Filters& filters) {
    std::vector<int> tokens;
    for (int token = -1; token < 6; ++token) {
      if (reference::Sampler(logits, filters).may_draw(0, 0, token)) tokens.push_back(token);
    }
    return tokens;
  };
  EXPECT_EQ(allowed({}), std::vector<int>{4});
  EXPECT_EQ(allowed({1, 3}), std::vector<int>{3});
  EXPECT_EQ(allowed({1, 0, 0.2}), std::vector<int>{1});
  EXPECT_EQ(allowed({-1}), std::vector<int>{-1});
  EXPECT_EQ(reference::Sampler(logits, {1, 0, 0.3}).probabilities(),
            (std::vector<double>{0, 0.5, 0.5, 0, 0}));
}

}  // namespace
