// warpbook's scans keep the promises of their own. The contract suite has those of every primitive.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "device/scan/guarded_scan.cuh"
#include "reference/scan.h"
#include "support/reductions.cuh"
#include "support/refusal.h"
#include "support/rough_values.h"
#include "support/same_bits.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

namespace {

using test_util::concat;
using test_util::DeviceBuffer;
using warpbook::scan_scratch_bytes;

// A scan of floats with all that it needs. The scratch starts dirty, and is never cleaned.
struct FloatScan {
  DeviceBuffer<float> values;
  DeviceBuffer<float> sums{values.size()};
  DeviceBuffer<std::byte> scratch{scan_scratch_bytes<float>(values.size())};
  // NOLINTNEXTLINE(readability-redundant-member-init): without it, -Wextra warns.
  test_util::Stream stream = test_util::Stream();

  void enqueue() const {
    WARPBOOK_CHECK(warpbook::inclusive_scan(values.data(), values.size(), sums.data(),
                                            warpbook::Sum{}, scratch.data(), scratch.bytes(),
                                            stream));
  }

  [[nodiscard]] std::vector<float> results() const {
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));
    return sums.to_host();
  }
};

void expect_sums(const std::vector<float>& sums, const std::vector<float>& values) {
  const std::size_t length = values.size();
  test_util::expect_near("sums", sums, reference::running_sums(values, length, false),
                         reference::running_error_bounds(values, length, false, 50));
}

void check_same_bits(std::size_t count, int runs, std::uint64_t seed) {
  const std::vector<float> values = support::rough_values(count, seed);
  const FloatScan scan{DeviceBuffer<float>(values)};
  scan.enqueue();
  const std::vector<float> first = scan.results();
  expect_sums(first, values);
  support::expect_same_bits(scan.sums.data(), first, runs, seed, scan.stream,
                            [&] { scan.enqueue(); });
}

void check_same_bits_at_any_alignment(std::size_t count, std::uint64_t seed) {
  const std::vector<float> values = support::rough_values(count, seed);
  const auto aligned = scan_test::scan(values, {count}, warpbook::Sum{}, 0.0F);
  for (const std::size_t offset : {1, 2, 3}) {
    const scan_test::Layout layout{count, false, offset, 4 - offset, offset == 2};
    test_util::expect_equal(layout.text(), scan_test::scan(values, layout, warpbook::Sum{}, 0.0F),
                            aligned);
  }
}

void check_ones_widen() {
  const std::vector<std::uint8_t> ones(260, 1);
  const auto counts = scan_test::scan(ones, {ones.size()}, warpbook::Sum{}, std::uint64_t{0});
  test_util::expect_equal<std::uint64_t>("the last count", counts.back(), 260);
}

// Each result is the exact sum, rounded once.
template <class Float16>
void check_own_type(std::size_t count, std::uint64_t seed) {
  const auto values = support::float16_terms<Float16>(count, seed);
  const std::vector<float> terms(values.begin(), values.end());
  std::vector<float> inclusive(count);
  std::vector<float> exclusive(count);
  std::inclusive_scan(terms.begin(), terms.end(), inclusive.begin());
  std::exclusive_scan(terms.begin(), terms.end(), exclusive.begin(), 3.0F);
  for (std::size_t offset = 0; offset < 9; ++offset) {
    const scan_test::Layout layout{count, offset % 2 == 1, 3 * offset % 8, offset, offset == 8};
    const std::vector<float>& sums = layout.exclusive ? exclusive : inclusive;
    test_util::expect_equal(layout.text(),
                            scan_test::scan(values, layout, warpbook::Sum{}, Float16{3}),
                            std::vector<Float16>(sums.begin(), sums.end()));
  }
}

// Neither const, nor of a result as narrow as its operands.
struct CasualXor {
  __device__ int operator()(int a, int b) { return a ^ b; }
};

void check_casual_operator() {
  const std::vector<std::int16_t> bits{1, 2, 4, -8};
  test_util::expect_equal(
      "results", scan_test::scan(bits, {bits.size()}, CasualXor{}, std::int16_t{0}), {1, 3, 7, -1});
}

template <class T, class Result>
void check_scratch_size() {
  std::size_t previous = 0;
  for (std::uint64_t count = 1; count < std::uint64_t{1} << 40U; count += count / 7 + 1) {
    const std::size_t bytes = scan_scratch_bytes<Result>(count);
    test_util::expect(concat("the scratch for ", count, " values is within its bound"),
                      bytes >= previous && bytes <= 65536 + count * sizeof(T) / 100);
    previous = bytes;
  }
}

void check_refusals() {
  constexpr std::size_t count = 20000;
  constexpr std::size_t bytes = scan_scratch_bytes<float>(count);
  const std::vector<float> ones(2 * count, 1);
  const DeviceBuffer<float> arrays(ones);
  const DeviceBuffer<std::byte> scratch(bytes);
  float* const from = arrays.data();
  float* const to = from + count;
  const auto scan = [](const float* values, std::uint64_t items, float* results, void* memory,
                       std::size_t size) {
    return warpbook::inclusive_scan(values, items, results, warpbook::Sum{}, memory, size);
  };
  using support::expect_refused;
  constexpr std::uint64_t huge = std::uint64_t{1} << 63U;
  expect_refused("results one value on", scan(from, count, from + 1, scratch.data(), bytes));
  expect_refused("a count that overflows", scan(from, huge, to, scratch.data(), ~std::size_t{0}));
  expect_refused("wider results in place",
                 warpbook::inclusive_scan(reinterpret_cast<const std::uint8_t*>(from), 8,
                                          reinterpret_cast<std::uint64_t*>(from), warpbook::Sum{},
                                          scratch.data(), bytes));
  WARPBOOK_CHECK(scan(nullptr, 0, nullptr, nullptr, 0));
  test_util::expect_equal("the untouched arrays", arrays.to_host(), ones);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the order, types, scratch and shapes of warpbook's scans.");
  for (const std::size_t count : {300007, 20000003}) {
    suite.add(concat("same_bits/1000_runs/", count), count * 1000,
              [=, &suite] { check_same_bits(count, 1000, suite.seed()); });
  }
  // A few tiles, two steps of a flat tree, and more tiles than an H100 runs at once.
  for (const std::size_t count : {5200, 100003, 8000009}) {
    suite.add(concat("any_alignment/", count), count,
              [&suite, count] { check_same_bits_at_any_alignment(count, suite.seed()); });
  }
  for (const std::size_t count : {5, 24007, 700001}) {
    suite.add(concat("sums_in_f16/", count), count,
              [&suite, count] { check_own_type<__half>(count, suite.seed()); });
    suite.add(concat("sums_in_bf16/", count), count,
              [&suite, count] { check_own_type<__nv_bfloat16>(count, suite.seed()); });
  }
  suite.add("260_ones", check_ones_widen);
  suite.add("casual_operator", check_casual_operator);
  suite.add("scratch_size", [] {
    struct Large {
      char bytes[128];
    };
    check_scratch_size<std::uint8_t, std::uint8_t>();
    check_scratch_size<std::uint8_t, std::uint64_t>();
    check_scratch_size<__half, __half>();
    check_scratch_size<float, float>();
    check_scratch_size<float4, float4>();
    check_scratch_size<Large, Large>();
  });
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
