// warpbook::histogram at the limits of its bounds and its methods, and where CUB's is wrong.

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "device/histogram/checks.cuh"
#include "support/refusal.h"
#include "support/watched.cuh"

namespace {

using histogram_test::check;
using test_util::DeviceBuffer;
using warpbook::EvenBins;

// The right counts are worked out by hand.
void check_known_counts() {
  using Signed = std::numeric_limits<std::int64_t>;
  constexpr std::uint64_t third = 0x5555555555555555;  // Just under a third of 2^64.
  check<std::uint64_t>("every uint64", {0, third, third + 1, 2 * third, 2 * third + 1, 3 * third},
                       EvenBins(3, 0, 0x1p64), {{2, 2, 2}});
  // The slope is 8/3 in units of 2^-64. Rounded up to 3, it puts a bin's last value in the next.
  constexpr std::uint64_t width = std::uint64_t{3} << 61U;
  check<std::uint64_t>("a rounded slope", {0, width - 1, width, 2 * width - 1},
                       EvenBins(2, 0, 2 * width), {{2, 2}});
  check<std::int64_t>("every int64", {Signed::min(), -1, 0, Signed::max()},
                      EvenBins(2, Signed::min(), 0x1p63), {{2, 2}});
  check<std::int64_t>("the last int64s", {Signed::max() - 3, Signed::max() - 1, Signed::max()},
                      EvenBins(2, Signed::max() - 2, Signed::max()), {{0, 2}, 1, 0});
  check<int>("centred bins", {-1, 0, 1, 1, 2, 3}, EvenBins(3, -0.5, 2.5), {{1, 2, 1}, 1, 1});
  check<int>("a range with no integer", {0, 1, 1}, EvenBins(1, 0.25, 0.75), {{0}, 1, 2});
  check<std::int8_t>("a range above the type", {-128, 127}, EvenBins(1, 128, 200), {{0}, 2, 0});
  check<std::uint8_t>("a range below the type", {0, 255}, EvenBins(1, -9, -1), {{0}, 0, 2});
  // NumPy's edge number 3 is 0.30000000000000004.
  check<double>("tenths", {0.3, 0.1 * 3, 0.5, NAN, -0.0, -INFINITY}, EvenBins(5, 0, 0.5),
                {{1, 0, 1, 1, 1}, 1, 0, 1});
  check<float>("no values", {}, EvenBins(2, 0, 1), {{0, 0}});

  // Known defects 16 and 30 of CUB.
  check<std::int8_t>("signed bytes", {-30, -10, 10, 30}, EvenBins(4, -40, 40), {{1, 1, 1, 1}});
  check<float>("the last float", {std::nextafter(1.0F, 0.0F)}, EvenBins(4, -1, 1), {{0, 0, 0, 1}});
}

template <class Value, class Edge>
void check_between(const char* what, const std::vector<Value>& values,
                   const std::vector<Edge>& host_edges, const reference::Histogram& expected,
                   warpbook::LastEdge last_edge = warpbook::LastEdge::included) {
  const DeviceBuffer<Edge> edges(host_edges);
  check(what, values, warpbook::EdgeBins(edges.data(), edges.size() - 1, last_edge), expected);
}

template <class Value>
void check_0_to_4() {
  constexpr auto half_open = warpbook::LastEdge::excluded;
  const std::vector<Value> values{0, 1, 2, 3, 4, 5};
  const std::vector<double> edges{0, 1, 2, 3, 4};
  check("0 to 4", values, EvenBins(4, 0, 4), {{1, 1, 1, 2}, 0, 1});
  check("0 to 4, half-open", values, EvenBins(4, 0, 4, half_open), {{1, 1, 1, 1}, 0, 2});
  check_between("edges 0 to 4", values, edges, {{1, 1, 1, 2}, 0, 1});
  check_between("edges 0 to 4, half-open", values, edges, {{1, 1, 1, 1}, 0, 2}, half_open);
}

void check_last_edge() {
  check_0_to_4<int>();
  check_0_to_4<float>();
  check<std::uint8_t>("the least byte", {0, 1}, EvenBins(3, -9, 0), {{0, 0, 1}, 0, 1});
  check<int>("one integer in range", {0, 1, 2}, EvenBins(5, 0.5, 1), {{0, 0, 0, 0, 1}, 1, 1});
  constexpr std::uint64_t greatest = std::numeric_limits<std::uint64_t>::max();
  check<std::uint64_t>("the greatest uint64", {greatest}, EvenBins(3, 0, greatest), {{0, 0, 1}});
  check_between<float, double>("a repeated last edge", {0, 1}, {0, 1, 1}, {{1, 1}});
  check_between<float, double>("an infinite last edge", {INFINITY}, {0, INFINITY}, {{1}});
  // The float 0.1 is above the double 0.1.
  check_between<float, double>("an edge that no float is on", {0.1F}, {0, 0.1}, {{0}, 0, 1});
  check_between<int, double>("an edge that no integer is on", {2, 3}, {0, 2.5}, {{1}, 0, 1});
  check_between<int, double>("edges below the type", {std::numeric_limits<int>::min()},
                             {-2e10, -1e10}, {{0}, 0, 1});
}

// The bins of the narrowest width that is allowed, which is the gap between doubles.
void check_narrow_bins() {
  for (const int gaps : {1000, 1001, 1499, 1999}) {
    std::vector<double> values;
    for (int i = -2; i < gaps + 2; ++i) values.push_back(1.5 + i * 0x1p-52);
    histogram_test::check_even(values, EvenBins(1000, 1.5, 1.5 + gaps * 0x1p-52));
  }
}

// A common value in the first half, another in the second, and some in no bin.
std::vector<int> skewed_values(int count, int bins, std::uint64_t seed) {
  test_util::Random random(seed);
  std::vector<int> values(count);
  for (int i = 0; i < count; ++i) {
    const int any = static_cast<int>(random.below(bins + bins / 8 + 2)) - 1;
    values[i] = random.below(3) == 0 ? (i < count / 2 ? 0 : bins - 1) : any;
  }
  return values;
}

void check_bins(int bins, int count, std::uint64_t seed) {
  const std::vector<int> values = skewed_values(count, bins, seed);
  for (const bool is_small : {false, true}) {
    histogram_test::check_even(values, EvenBins(bins, 0, bins), {1, is_small, is_small});
  }
  std::vector<double> edges(bins + 1);
  for (int i = 0; i <= bins; ++i) edges[i] = i - 0.25 * (i % 3);
  histogram_test::check_edges(values, edges);
}

void check_iterator(std::uint64_t seed) {
  for (const int bins : {100, 1 << 20}) {
    const std::vector<int> host_values = skewed_values(20011, bins, seed);
    const DeviceBuffer<int> values(host_values);
    const support::Strays strays;
    histogram_test::check_call<int>(
        "an iterator", support::watched(values.data(), 0, values.size(), strays), values.size(),
        EvenBins(bins, 0, bins), reference::histogram(host_values, bins, 0, bins));
    strays.expect_none("reads outside the values");
  }
}

// Each value is still counted once.
void check_bad_edges(std::uint64_t seed) {
  constexpr int count = 20011;
  for (const int bins : {5, 5000}) {
    const DeviceBuffer<int> values(test_util::random_values<int>(count, seed));
    std::vector<double> host_edges = test_util::random_values<double>(bins + 1, seed);
    for (double& edge : host_edges) edge = edge > 0.9 ? NAN : edge * 4e9;
    const DeviceBuffer<double> edges(host_edges);
    const support::Guarded<int> counts(bins + 3, 0);
    auto* const unbinned = reinterpret_cast<warpbook::Unbinned<int>*>(counts.data() + bins);
    WARPBOOK_CHECK(warpbook::histogram(values.data(), count, warpbook::EdgeBins(edges.data(), bins),
                                       counts.data(), unbinned, nullptr, 0));
    support::finish_kernels();
    int total = 0;
    for (const int each : counts.to_host()) total += each;
    test_util::expect_equal("values counted", total, count);
  }
}

void check_refusals() {
  const DeviceBuffer<int> values(std::vector<int>(8));
  const DeviceBuffer<int> counts(8);
  const auto count_in = [&](const auto& bins) {
    return warpbook::histogram(values.data(), 8, bins, counts.data(), nullptr, nullptr, 0);
  };
  for (const EvenBins& bins :
       {EvenBins(0, 0, 1), EvenBins((1 << 24) + 1, 0, 1), EvenBins(2, 1, 1), EvenBins(2, 1, 0),
        EvenBins(2, NAN, 1), EvenBins(2, 0, INFINITY), EvenBins(2, -1e308, 1e308)}) {
    support::expect_refused("bad bins", count_in(bins));
    test_util::expect("floats cannot have them either", !warpbook::can_bin<float>(bins));
  }
  support::expect_refused("bounds of too many bits", count_in(EvenBins(2, 0.1, 0x1p70)));
  WARPBOOK_CHECK(count_in(EvenBins(2, 0.1, 0x1p69)));
  test_util::expect("edges may not repeat", !warpbook::can_bin<float>(EvenBins(3, 1, 1 + 0x1p-51)));
  support::expect_refused("null edges", count_in(warpbook::EdgeBins<double>(nullptr, 2)));
  const auto* const in_counts = reinterpret_cast<const double*>(counts.data());
  support::expect_refused("edges in the counts", count_in(warpbook::EdgeBins(in_counts, 2)));
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::histogram at its limits.");
  suite.add("known_counts", check_known_counts);
  suite.add("last_edge", check_last_edge);
  suite.add("narrow_bins", check_narrow_bins);
  // Around the limits of 32 copies, of the edges' table, and of one part on a small and a large
  // GPU.
  for (const int bins : {1, 259, 260, 2046, 2047, 16379, 16380, 58107, 58108, 1 << 20}) {
    suite.add(test_util::concat("bins/", bins), 24001, [=, &suite] {
      check_bins(bins, bins < 1 << 20 ? 4 * bins + 24001 : 24001, suite.seed());
    });
  }
  suite.add("many_values", 3000017, [&] { check_bins(100000, 3000017, suite.seed()); });
  suite.add("most_bins", 1 << 24, [&] { check_bins(1 << 24, 300007, suite.seed()); });
  suite.add("iterator", 20011, [&] { check_iterator(suite.seed()); });
  suite.add("bad_edges", 20011, [&] { check_bad_edges(suite.seed()); });
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
