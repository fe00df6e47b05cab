// warpbook's segmented scans are right for each shape of segments, and each kind of type. Every
// operator here is exact, so any right grouping gives the same result.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "device/segmented/checks.cuh"
#include "support/probes.cuh"

namespace {

using namespace segmented_test;
using support::Composition;
using support::Interval;

template <class Reduction, class Offset>
void add_type(support::Trials& trials, const std::string& type) {
  constexpr int large = 2000003 / std::max<int>(4, sizeof(typename Reduction::Result));
  add_ragged(trials, type, check_scan<Reduction, Offset>, large);
}

void check_own_type(Trial& trial, const Shape& shape) {
  const std::vector<__half> values =
      support::float16_terms<__half>(shape.item_bound, trial.random_bits());
  const __half* const input = shifted(trial).input(values);
  auto* const sums = shifted(trial).output<__half>(values.size());
  scan<int>(trial, shape, input, sums, warpbook::Sum{}, std::optional<__half>());
  const auto expected = reference::inclusive<float>(std::plus<>{}).of(values, shape.offsets);
  trial.expect<__half>("sums", sums, {expected.begin(), expected.end()});
}

// Items before and after the segments must not reach the operator either.
template <class Tiles>
void check_operands(Trial& trial, const Shape& tight) {
  Shape shape = tight;
  const int before = trial.random_below(3) * 101;
  for (std::int64_t& offset : shape.offsets) offset += before;
  shape.item_bound += before + trial.random_below(3) * 101;

  const std::vector<Interval> values = support::intervals(shape.offsets, shape.item_bound);
  const Interval* const input = shifted(trial).input(values);
  for (const auto& initial : {std::optional<Interval>(), std::optional(support::before_any)}) {
    auto* const results = shifted(trial).output<Interval>(values.size());
    const support::Tally wrong_calls(trial);
    const support::Join join{wrong_calls.data()};
    scan<int, Tiles>(trial, shape, input, results, join, initial);
    trial.expect("results", results, scan_on_host(values, shape, join, initial));
    wrong_calls.expect_none("wrong calls of the operator");
  }
}

}  // namespace

int main(int argc, char** argv) {
  using support::SumOf;
  using support::SumOfRecords;
  support::Trials trials("Checks warpbook's segmented scans on many shapes and types.");
  const std::vector<std::string> all = support::segment_patterns();
  add_ragged(trials, "non_commutative", check_scan<Composition, int>, 200003, all);
  add_ragged(trials, "tiny_tiles", check_scan<Composition, int, Tiny>, 200003, all);
  add_boundaries(trials, "boundaries/tiny_tiles", check_scan<Composition, int, Tiny>, 64, 640);
  add_boundaries(trials, "boundaries/f32", check_scan<Floats, int, Tiled>, 1024, 8192);
  add_boundaries(trials, "boundaries/by_segment", check_scan<Floats, int>, 288, 4896);

  for (const char* where : {"empties_first", "empties_in_the_middle", "empties_last"}) {
    add_pattern(trials, std::string("millions/") + where, where, {2500009},
                check_scan<Floats, int>);
  }
  // The tiles grow with the input. With long segments, a block then takes several.
  add_pattern(trials, "millions/power_law", "power_law", {1835008, 8000009},
              check_scan<Floats, int>);
  add_pattern(trials, "millions/long_and_short", "long_and_short", {1835008, 12000017},
              check_scan<Floats, int>);
  add_pattern(trials, "millions/tiny_tiles_thousands", "thousands", {2500009},
              check_scan<Composition, int, Tiny>);
  add_pattern(trials, "millions/tiny_tiles", "long_and_short", {2500009},
              check_scan<Composition, int, Tiny>);

  add_type<SumOf<std::uint8_t>, std::uint32_t>(trials, "u8");
  add_type<SumOf<std::uint8_t, std::uint64_t, 255>, std::int64_t>(trials, "u8_to_u64");
  add_type<SumOf<__nv_bfloat16, float, 3>, std::uint64_t>(trials, "bf16_to_f32");
  add_type<Floats, int>(trials, "f32");
  add_type<SumOfRecords<std::uint64_t, 2>, std::int64_t>(trials, "16_bytes");
  add_type<SumOfRecords<std::uint64_t, 16>, int>(trials, "128_bytes");
  add_ragged(trials, "f16", check_own_type, 200003);
  add_ragged(trials, "operands/tuned", check_operands<Tuned>, 100003, all);
  add_ragged(trials, "operands/tiny_tiles", check_operands<Tiny>, 100003, all);
  return trials.run(argc, argv);
}
