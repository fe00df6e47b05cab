// The scans, the segmented reduction, argmin and argmax are right along an axis and over strided
// rows, for each kind of type. Every operator here is exact, so any right grouping gives the same.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "device/axis/checks.cuh"
#include "device/axis/watched_rows.cuh"
#include "support/probes.cuh"
#include "support/reductions.cuh"
#include "support/suite.h"
#include "warpbook/device/arg_extremes.cuh"

namespace {

using namespace axis_test;
using test_util::Random;

using Check = void (*)(const Shape&, Random&);

std::size_t random_offset(Random& random) { return random.below(2) == 0 ? 0 : random.below(16); }

template <class Reduction>
void check_scan_and_reduce(const Shape& shape, Random& random) {
  using Value = typename Reduction::Value;
  using Result = typename Reduction::Result;
  const typename Reduction::Op op;
  const auto values = support::make_values<Reduction>(shape.items(), random.value<std::uint64_t>());
  const Guarded<Value> input(values, random_offset(random));
  const Guarded<Result> totals(shape.segments(), random_offset(random));
  const Guarded<Result> apart(values.size(), random_offset(random));
  const auto expect_from = [&](std::optional<Result> initial, const std::vector<Result>& before) {
    return on_host(values, shape, support::combine<Reduction>, initial,
                   {before, std::vector<Result>(shape.segments(), Reduction::identity)});
  };

  const Expected<Result> inclusive = expect_from(std::nullopt, apart.to_host());
  reduce(input.data(), shape, totals.data(), op, Reduction::identity);
  test_util::expect_equal("totals of " + shape.text(), totals.to_host(), inclusive.totals);
  scan(input.data(), shape, apart.data(), op, std::optional<Result>());
  test_util::expect_equal("inclusive results of " + shape.text(), apart.to_host(),
                          inclusive.running);
  test_util::expect("the values are unchanged", input.to_host() == values);

  const std::optional initial = static_cast<Result>(Reduction::make(random));
  const Guarded<Result>* results = &apart;
  if constexpr (std::is_same_v<Value, Result>) results = &input;
  const Expected<Result> exclusive = expect_from(initial, results->to_host());
  scan(input.data(), shape, results->data(), op, initial);
  test_util::expect_equal("exclusive results of " + shape.text(), results->to_host(),
                          exclusive.running);
}

// Each result is the exact sum, rounded once.
void check_halves(const Shape& shape, Random& random) {
  const auto values = support::float16_terms<__half>(shape.items(), random.value<std::uint64_t>());
  const Guarded<__half> both(values, random_offset(random));
  const Guarded<__half> totals(shape.segments(), random_offset(random));
  reduce(both.data(), shape, totals.data(), warpbook::Sum{}, __half{});
  scan(both.data(), shape, both.data(), warpbook::Sum{}, std::optional<__half>());
  const auto [running, sums] =
      on_host<float>(values, shape, std::plus<>{}, std::nullopt,
                     {{values.begin(), values.end()}, std::vector<float>(shape.segments())});
  test_util::expect_equal<__half>("totals of " + shape.text(), totals.to_host(),
                                  {sums.begin(), sums.end()});
  test_util::expect_equal<__half>("results of " + shape.text(), both.to_host(),
                                  {running.begin(), running.end()});
}

// Counts each call that is not for neighbouring ranges of one segment, even if its result is
// dropped.
void check_iterators_and_operands(const Shape& shape, Random& random) {
  using support::Interval;
  std::vector<Interval> values(shape.items(), support::poison<Interval>());
  shape.for_each_item([&](std::size_t segment, std::size_t position, std::size_t index) {
    const auto head = static_cast<std::uint32_t>(segment * shape.length + 1);
    const auto own = static_cast<std::uint32_t>(head + position);
    values[index] = {own, own, head};
  });
  const support::Strays strays;
  const support::Strays wrong_calls;
  const Guarded<Interval> both(values, 0);
  const auto watched = watched_rows(both.data(), shape, strays);
  const support::Join join{wrong_calls.data()};
  const std::vector<Interval> empty(shape.segments(), support::before_any);

  const Guarded<Interval> totals(shape.segments(), 0);
  reduce(watched, shape, totals.data(), join, support::before_any);
  test_util::expect_equal(
      "totals of " + shape.text(), totals.to_host(),
      on_host<Interval>(values, shape, join, std::nullopt, {values, empty}).totals);
  const auto initial = random.below(2) == 0 ? std::optional(support::before_any) : std::nullopt;
  scan(watched, shape, watched, join, initial);
  test_util::expect_equal("results of " + shape.text(), both.to_host(),
                          on_host<Interval>(values, shape, join, initial, {values, empty}).running);
  strays.expect_none("accesses outside the segments of " + shape.text());
  wrong_calls.expect_none("wrong calls of the operator in " + shape.text());
}

// With many ties. Some floats are NaNs, in about half the segments.
template <class T, bool IsMax>
void check_arg_extreme(const Shape& shape, Random& random) {
  if (shape.length == 0) return;
  std::vector<T> values(shape.items(), static_cast<T>(IsMax ? 127 : -128));
  std::vector<std::int64_t> expected(shape.segments());
  std::vector<double> best(shape.segments());
  shape.for_each_item([&](std::size_t segment, std::size_t position, std::size_t index) {
    const bool is_nan = !std::is_integral_v<T> && random.below(2 * shape.length) == 0;
    const double rare = random.below(shape.length / 4 + 1) == 0 ? 50 : 1;
    const double value = is_nan ? NAN : rare * (static_cast<double>(random.below(5)) - 2);
    values[index] = static_cast<T>(value);
    const bool is_better = IsMax ? value > best[segment] : value < best[segment];
    if (position > 0 && !is_better && (!is_nan || std::isnan(best[segment]))) return;
    best[segment] = value;
    expected[segment] = static_cast<std::int64_t>(position);
  });
  const Guarded<T> input(values, random_offset(random));
  const Guarded<std::int64_t> indices(shape.segments(), 0);
  shape.as_segments([&](const auto& segments) {
    support::with_scratch(
        warpbook::arg_extremes_scratch_bytes(segments), [&](void* scratch, std::size_t bytes) {
          if constexpr (IsMax) {
            return warpbook::argmax(input.data(), segments, indices.data(), scratch, bytes);
          } else {
            return warpbook::argmin(input.data(), segments, indices.data(), scratch, bytes);
          }
        });
  });
  test_util::expect_equal("indices in " + shape.text(), indices.to_host(), expected);
}

void add_cases(support::Suite& suite, const std::string& name, std::size_t bytes, Check check) {
  const auto add = [&](const char* kind, std::size_t size, auto make_shapes) {
    suite.add(test_util::concat(name, '/', kind), size, [=, &suite] {
      Random random(suite.seed());
      for (const Shape& shape : make_shapes(random)) check(shape, random);
    });
  };
  const auto random_shapes = [](std::size_t count, std::size_t max_items) {
    return [=](Random& random) {
      std::vector<Shape> shapes;
      while (shapes.size() < count) shapes.push_back(random_shape(random, max_items));
      return shapes;
    };
  };
  const std::size_t chunk = warpbook::detail::axis::limits_for(bytes, bytes).max_chunk;
  add("few", 25000, random_shapes(12, 20000));
  add("boundaries", 40000, [=](Random&) { return small_boundaries(chunk); });
  add("random", 700000, random_shapes(40, 2000000 / std::max<std::size_t>(bytes, 4)));
  add("deep", 9000000, [=](Random&) { return deep_boundaries(bytes <= 16 ? chunk : 1); });
}

template <class Reduction>
void add_type(support::Suite& suite, const std::string& type) {
  add_cases(suite, type, sizeof(typename Reduction::Result), check_scan_and_reduce<Reduction>);
}

}  // namespace

int main(int argc, char** argv) {
  using support::SumOf;
  using support::SumOfRecords;
  support::Suite suite(
      "Checks warpbook's scans and reductions along an axis, and over strided rows.");
  add_type<SumOf<float, float, 2>>(suite, "f32");
  add_type<SumOf<std::uint8_t>>(suite, "u8");
  add_type<SumOf<std::uint8_t, std::uint64_t, 255>>(suite, "u8_to_u64");
  add_type<SumOf<__half, float, 2>>(suite, "f16_to_f32");
  add_type<SumOf<double>>(suite, "f64");
  add_type<support::Composition>(suite, "non_commutative");
  add_type<SumOfRecords<std::uint8_t, 3>>(suite, "3_bytes");
  add_type<SumOfRecords<std::uint64_t, 16>>(suite, "128_bytes");
  add_cases(suite, "f16", 4, check_halves);
  add_cases(suite, "iterators_and_operands", 12, check_iterators_and_operands);
  add_cases(suite, "argmax_f32", 4, check_arg_extreme<float, true>);
  add_cases(suite, "argmin_i8", 1, check_arg_extreme<std::int8_t, false>);
  suite.add("every_short_row/f32", 30000, [&] {
    Random random(suite.seed());
    for (std::size_t length = 1; length <= 140; ++length) {
      check_scan_and_reduce<SumOf<float, float, 2>>({30000 / length, length, 1, random.below(3)},
                                                    random);
    }
  });
  return suite.run(argc, argv);
}
