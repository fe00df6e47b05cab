// Each stage of warpbook's quantiles at its limits, on the patterns that defeat a pivot.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "device/quantile/checks.cuh"
#include "support/lengths.h"
#include "support/refusal.h"
#include "support/watched.cuh"

namespace {

using test_util::DeviceBuffer;
using warpbook::QuantilePolicy;
using ManySieves = sort_test::ManySieves<QuantilePolicy>;

// The gaps between the rows hold NaNs, which would show in a result.
template <class Policy>
void add_rows(support::Suite& suite, const std::string& stage, int rows, int length) {
  suite.add(test_util::concat(stage, '/', rows, 'x', length), 1UL * rows * length, [=, &suite] {
    test_util::Random random(suite.seed() + length);
    const auto offsets = support::offsets_of(std::vector<int>(rows, length));
    for (const sort_test::FloatPattern& pattern : sort_test::float_patterns) {
      const std::size_t stride = length + 5 * random.below(2);
      std::vector<float> keys(offsets.back());
      std::vector<float> strided(rows * stride, NAN);
      for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = strided[i / length * stride + i % length] = pattern.key(i, random);
      }
      const support::Guarded<float> on_device(strided, 7 * random.below(3));
      for (int job = 0; job < (keys.size() < 500000 ? 3 : 1); ++job) {
        quantile_test::check<Policy>(quantile_test::draw_job(pattern.name, offsets, random), keys,
                                     on_device.data(), warpbook::EqualRows(rows, length, stride));
      }
    }
  });
}

// One NaN, which a sample will miss, and then all but one.
void check_rare_nans_and_numbers(std::uint64_t seed) {
  for (const int length : {1, 300, 3000, 100003}) {
    std::vector<float> keys = test_util::random_values<float>(length, seed);
    keys[length / 3] = NAN;
    keys.resize(3UL * length, NAN);
    keys[2UL * length - 1] = 7;
    const DeviceBuffer<float> on_device(keys);
    for (const bool skips_nans : {false, true}) {
      quantile_test::check<QuantilePolicy>(
          {"partly NaN", support::offsets_of({length, length, length}), {0.3, 1}, 0, skips_nans},
          keys, on_device.data(), warpbook::EqualRows(3, length));
    }
  }
}

// Nothing outside the segments is read. Bad offsets may give any results, but stay in the arrays.
void check_iterator(std::uint64_t seed) {
  constexpr std::int64_t count = 110037;
  const std::vector<float> keys = test_util::random_values<float>(count, seed);
  const DeviceBuffer<float> on_device(keys);
  const support::Strays strays;
  const auto between = [&](std::int64_t first, std::int64_t end) {
    return support::watched(static_cast<const float*>(on_device.data()), first, end, strays);
  };
  const std::vector<std::int64_t> good{2, 3, 20014, 20014, 20031, 20900, count - 5, count - 5};
  const DeviceBuffer<std::int64_t> offsets(good);
  quantile_test::check<ManySieves>(
      {"watched", good, {0, 0.4, 0.9}, 0, false}, keys, between(2, count - 5),
      warpbook::RaggedSegments(offsets.data(), good.size() - 1, count));

  const std::int64_t choices[] = {0, 0, 5, 9000, count, count, count + 1, -1};
  test_util::Random random(seed);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::int64_t> cuts(2 + random.below(round % 2 == 0 ? 4 : 600));
    for (std::int64_t& cut : cuts) cut = choices[random.below(8)];
    const DeviceBuffer<std::int64_t> bad(cuts);
    const warpbook::RaggedSegments segments(bad.data(), cuts.size() - 1, count);
    const support::Guarded<float> results(2 * segments.segment_bound(), 0);
    const auto scratch = support::guarded_scratch(
        warpbook::segmented_quantile_scratch_bytes<float, ManySieves>(segments, 2));
    scratch.fill_bytes(0xFF);
    WARPBOOK_CHECK(warpbook::segmented_quantile<ManySieves>(
        between(0, count), segments, {{0.1, 0.5}}, results.data(), scratch.data(), scratch.size()));
    support::finish_kernels();
    results.expect_guards_unchanged("the results");
    scratch.expect_guards_unchanged("the scratch");
  }
  strays.expect_none("reads outside the segments");
}

void check_limits() {
  const DeviceBuffer<float> keys({4, 1, 2, 8});
  const DeviceBuffer<float> results(std::vector<float>(17, -1));
  warpbook::Workspace workspace;
  const auto take = [&](std::size_t count, const std::vector<double>& levels) {
    return warpbook::quantile(keys.data(), count, {{levels.data(), levels.size()}}, results.data(),
                              workspace);
  };
  support::expect_refused("a level under 0", take(4, {-0.1}));
  support::expect_refused("a level past 1", take(4, {0.5, 1.1}));
  support::expect_refused("a level that is NaN", take(4, {NAN}));
  support::expect_refused("17 levels", take(4, std::vector<double>(17, 0.5)));
  support::expect_refused("a rank past the count",
                          warpbook::kth_value(keys.data(), 4, {4}, results.data(), workspace));
  static_assert(!std::is_constructible_v<warpbook::Ranks, std::nullptr_t, int>,
                "Ranks(0, 99) must not compile.");
  WARPBOOK_CHECK(warpbook::segmented_kth_value(keys.data(), warpbook::EqualRows(0, 100), {5},
                                               results.data(), workspace));
  WARPBOOK_CHECK(take(4, {}));
  test_util::expect_equal("the result of no levels", results.to_host().front(), -1.0F);
  WARPBOOK_CHECK(take(4, {0.5}));
  test_util::expect_equal("the median", results.to_host().front(), 3.0F);
  WARPBOOK_CHECK(take(0, {0.5}));
  test_util::expect("the median of nothing is NaN", std::isnan(results.to_host().front()));

  for (std::uint64_t count = 1; count <= 1ULL << 40U; count *= 8) {
    const warpbook::RaggedSegments<std::int64_t> bounds(nullptr, count, count);
    test_util::expect(test_util::concat("the scratch for ", count, " values is within its bound"),
                      warpbook::segmented_quantile_scratch_bytes<std::uint8_t>(bounds, 3) <=
                          3 * 0.16 * count + 2048);
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each stage of warpbook's quantiles at its limits.");
  for (const int length : {1, 2, 16, 17, 25, 64, 65, 257, 512}) {
    add_rows<QuantilePolicy>(suite, "short", 37, length);
  }
  for (const int length : {513, 1537, 4096, 65536}) {
    add_rows<QuantilePolicy>(suite, "medium", 3, length);
  }
  add_rows<ManySieves>(suite, "sieve", 3, 4097);
  add_rows<ManySieves>(suite, "sieve", 300, 5003);
  add_rows<QuantilePolicy>(suite, "sieve", 2, 65537);
  add_rows<ManySieves>(suite, "sieve", 1, 2500007);
  add_rows<sort_test::ClosePivots<QuantilePolicy>>(suite, "missed_pivots", 7, 20011);
  add_rows<sort_test::FarPivots<QuantilePolicy>>(suite, "too_many_candidates", 7, 20011);
  suite.add("rare_nans", 300009, [&] { check_rare_nans_and_numbers(suite.seed()); });
  suite.add("iterator", 110037, [&] { check_iterator(suite.seed()); });
  suite.add("limits", check_limits);
  return suite.run(argc, argv);
}
