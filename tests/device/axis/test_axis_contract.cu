// Rows and axes keep their own promises: of the same bits in any batch, of rounding, of scratch and
// of refusals. The contract suite has those of every primitive.

#include <thrust/device_ptr.h>
#include <thrust/iterator/counting_iterator.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "device/axis/checks.cuh"
#include "support/float_sums.h"
#include "support/probes.cuh"
#include "support/refusal.h"
#include "support/rough_values.h"
#include "support/suite.h"
#include "warpbook/device/arg_extremes.cuh"

namespace {

using namespace axis_test;
using test_util::concat;
using warpbook::Axis;
using warpbook::EqualRows;
using warpbook::Sum;

int max_additions_in_sum(std::size_t length) { return 64 + static_cast<int>(length >> 18U); }
constexpr int max_additions_in_scan = 100;

// Every segment holds `column`.
template <bool UsesIterators = false>
Expected<float> sums_of_copies(const std::vector<float>& column, const Shape& shape,
                               std::size_t offset) {
  std::vector<float> values(shape.items(), NAN);
  shape.for_each_item([&](std::size_t, std::size_t position, std::size_t index) {
    values[index] = column[position];
  });
  const Guarded<float> input(values, offset);
  const Guarded<float> running(values.size(), 3 * offset % 4);
  const Guarded<float> totals(shape.segments(), 0);
  using Array = std::conditional_t<UsesIterators, thrust::device_ptr<float>, float*>;
  reduce(Array(input.data()), shape, Array(totals.data()), Sum{}, 0.0F);
  scan(Array(input.data()), shape, Array(running.data()), Sum{}, std::optional<float>());
  return {running.to_host(), totals.to_host()};
}

// The first column of a single matrix must be within its error bound. Every other has its bits.
void check_same_bits(std::size_t length, std::size_t inner, std::uint64_t seed) {
  const std::vector<float> column = support::rough_values(length, seed);
  const Expected<float> alone = sums_of_copies(column, {1, length, inner}, 0);
  std::vector<float> running(length);
  for (std::size_t i = 0; i < length; ++i) running[i] = alone.running[i * inner];
  const auto add_up = [&](const std::vector<double>& terms) {
    return on_host<double>(terms, {1, length}, std::plus<>{}, std::nullopt, {terms, {0}});
  };
  support::expect_sums_within(max_additions_in_scan, running, column,
                              [&](const auto& terms) { return add_up(terms).running; });
  support::expect_sums_within(max_additions_in_sum(length), {alone.totals[0]}, column,
                              [&](const auto& terms) { return add_up(terms).totals; });

  const auto expect_copies = [&](const Shape& shape, const Expected<float>& found) {
    std::vector<float> expected(shape.items(), support::poison<float>());
    shape.for_each_item([&](std::size_t, std::size_t position, std::size_t index) {
      expected[index] = running[position];
    });
    test_util::expect_equal("running sums of " + shape.text(), found.running, expected);
    test_util::expect_equal("sums of " + shape.text(), found.totals,
                            std::vector<float>(shape.segments(), alone.totals[0]));
  };
  const std::size_t gap = inner == 1 ? 1 : 0;
  const Shape few{3, length, inner, 5 * gap};
  const Shape many{8300000 / (length * inner) + 1, length, inner};
  const Shape strided{700000 / (length * inner) + 2, length, inner, gap};
  expect_copies(few, sums_of_copies<true>(column, few, 0));
  expect_copies(many, sums_of_copies(column, many, 0));
  expect_copies(strided, sums_of_copies(column, strided, 1));
}

void check_additions(const Shape& shape) {
  const Guarded<float> both(std::vector<float>(shape.items()), 0);
  const Guarded<float> totals(shape.segments(), 0);
  reduce(both.data(), shape, totals.data(), support::CountAdditions{},
         support::CountAdditions::identity);
  test_util::expect_near("additions in the sums of " + shape.text(), totals.to_host(),
                         std::vector<float>(shape.segments()),
                         1.0 * max_additions_in_sum(shape.length));
  scan(both.data(), shape, both.data(), support::CountAdditions{}, std::optional<float>());
  test_util::expect_near("additions in the scan of " + shape.text(), both.to_host(),
                         std::vector<float>(shape.items()), double{max_additions_in_scan});
}

// Also that a scan's scratch for so many items holds the trees of any rows among them.
template <class T>
void check_scratch_size(std::uint64_t seed) {
  test_util::Random random(seed);
  for (int trial = 0; trial < 20000; ++trial) {
    const Shape shape = random_shape(random, std::size_t{1} << (10 + trial % 28));
    const Axis axis(shape.outer, shape.length, shape.inner);
    const EqualRows rows(shape.segments(), shape.length);
    const std::size_t percent = axis.item_bound() * sizeof(T) / 100;
    const std::size_t scan_of_rows = warpbook::scan_scratch_bytes<T>(rows);
    const std::size_t for_axis = 1024 + (sizeof(T) <= 8 ? axis.item_bound() / 2 : 10 * percent);
    const bool fits =
        warpbook::segmented_reduce_scratch_bytes<T>(rows) <= 1024 + percent &&
        warpbook::segmented_reduce_scratch_bytes<T>(axis) <= for_axis &&
        warpbook::arg_extremes_scratch_bytes(axis) <= 1024 + axis.item_bound() / 4 &&
        scan_of_rows <= 65536 + percent && warpbook::scan_scratch_bytes<T>(axis) <= for_axis &&
        scan_of_rows >= warpbook::scan_scratch_bytes<T>(Axis(shape.segments(), shape.length, 1));
    test_util::expect(
        concat("the scratch is in bounds for ", shape.text(), " of ", sizeof(T), " bytes"), fits);
  }
}

// The values are their own indices, so they take no memory.
void check_past_32_bits(const Axis& axis) {
  const Guarded<std::uint64_t> sums(axis.segment_bound(), 0);
  warpbook::Workspace workspace;
  WARPBOOK_CHECK(warpbook::segmented_reduce(thrust::counting_iterator<std::uint64_t>(0), axis,
                                            sums.data(), Sum{}, workspace));
  const std::uint64_t length = axis.length();
  const std::uint64_t inner = axis.inner();
  std::vector<std::uint64_t> expected(axis.segment_bound());
  for (std::size_t segment = 0; segment < expected.size(); ++segment) {
    const std::uint64_t first = segment / inner * length * inner + segment % inner;
    expected[segment] = length * first + length * (length - 1) / 2 * inner;
  }
  test_util::expect_equal("sums", sums.to_host(), expected);
}

void check_refusals() {
  using support::expect_refused;
  using warpbook::inclusive_scan;
  using warpbook::segmented_reduce;
  constexpr std::uint64_t huge = std::uint64_t{1} << 32U;
  const std::vector<float> ones(200, 1);
  const Guarded<float> array(ones, 0);
  const Guarded<std::int64_t> indices(3, 0);
  float* const from = array.data();
  float* const to = from + 100;
  warpbook::Workspace workspace;
  const auto refuse = [&](const std::string& what, const auto& shape) {
    expect_refused("sums of " + what, segmented_reduce(from, shape, to, Sum{}, workspace));
    expect_refused("a scan of " + what, inclusive_scan(from, shape, to, Sum{}, workspace));
    expect_refused("argmax of " + what, warpbook::argmax(from, shape, indices.data(), workspace));
  };
  refuse("rows that overlap", EqualRows(3, 10, 9));
  refuse("rows that overflow", EqualRows(huge, huge));
  refuse("a stride that overflows", EqualRows(3, 1, huge << 31U));
  refuse("an axis that overflows", Axis(huge, 1, huge));
  refuse("a long axis that overflows", Axis(2, huge << 31U, 2));
  expect_refused("sums among the rows",
                 segmented_reduce(from, EqualRows(3, 10, 50), to, Sum{}, workspace));
  expect_refused("a scan one value on",
                 inclusive_scan(from, Axis(2, 5, 3), from + 1, Sum{}, workspace));
  expect_refused("argmax of empty segments",
                 warpbook::argmax(from, Axis(1, 0, 3), indices.data(), workspace));
  test_util::expect_equal("the untouched array", array.to_host(), ones);

  const float* const none = nullptr;
  float* const nowhere = nullptr;
  for (const Axis& empty : {Axis(0, 5, 3), Axis(5, 3, 0)}) {
    WARPBOOK_CHECK(segmented_reduce(none, empty, nowhere, Sum{}, nullptr, 0));
    WARPBOOK_CHECK(inclusive_scan(none, empty, nowhere, Sum{}, nullptr, 0));
    WARPBOOK_CHECK(warpbook::argmax(none, empty, indices.data(), nullptr, 0));
  }
  WARPBOOK_CHECK(inclusive_scan(none, EqualRows(5, 0, 7), nowhere, Sum{}, nullptr, 0));
  WARPBOOK_CHECK(segmented_reduce(none, EqualRows(3, 0), from, Sum{}, workspace));
  test_util::expect_equal("the sum of an empty row", array.to_host()[2], 0.0F);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the bits, rounding, scratch and refusals of rows and axes.");
  for (const Shape shape :
       {Shape{1, 7}, Shape{1, 100}, Shape{1, 4096}, Shape{1, 128256}, Shape{1, 2000003},
        Shape{1, 20, 3}, Shape{1, 100003, 3}, Shape{1, 5000, 100}, Shape{1, 50, 1001}}) {
    suite.add(concat("same_bits/", shape.length, 'x', shape.inner), 9000000,
              [&suite, shape] { check_same_bits(shape.length, shape.inner, suite.seed()); });
  }
  suite.add("additions", 9000000, [&] {
    test_util::Random random(suite.seed());
    for (const Shape& shape : deep_boundaries(33)) check_additions(shape);
    for (int trial = 0; trial < 40; ++trial) check_additions(random_shape(random, 600000));
  });
  suite.add("scratch_size", [&] {
    check_scratch_size<std::uint8_t>(suite.seed());
    check_scratch_size<float>(suite.seed());
    check_scratch_size<double>(suite.seed());
    check_scratch_size<std::array<char, 33>>(suite.seed());
    check_scratch_size<std::array<char, 128>>(suite.seed());
  });
  suite.add("past_32_bits", std::uint64_t{1} << 32U, [] {
    check_past_32_bits(Axis(1, 4194305, 1025));
    check_past_32_bits(Axis(100003, 1001, 43));
  });
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
