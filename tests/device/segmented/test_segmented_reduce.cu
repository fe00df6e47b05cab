// warpbook::segmented_reduce is right for each shape of segments, and each kind of type. Every
// operator here is exact, so any right grouping gives the same result.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cuda/std/functional>
#include <functional>
#include <string>
#include <vector>

#include "device/segmented/checks.cuh"

namespace {

using namespace segmented_test;
using support::Composition;

template <class Reduction, class Offset>
void add_type(support::Trials& trials, const std::string& type) {
  constexpr int large = 2000003 / std::max<int>(4, sizeof(typename Reduction::Result));
  add_ragged(trials, type, check_reduce<Reduction, Offset>, large);
}

template <class Float16>
void check_own_type(Trial& trial, const Shape& shape) {
  const std::vector<Float16> values =
      support::float16_terms<Float16>(shape.item_bound, trial.random_bits());
  const Float16* const input = shifted(trial).input(values);
  auto* const sums = shifted(trial).output<Float16>(shape.segments());
  reduce<int>(trial, shape, input, sums, warpbook::Sum{}, Float16{});
  const auto expected = reference::segmented_reduce(values, shape.offsets, std::plus<>{}, 0.0F);
  trial.expect<Float16>("sums", sums, {expected.begin(), expected.end()});
}

void check_known_identities(Trial& trial) {
  const Shape shape = Shape::of({0, 3, 0, 2, 1});
  const auto* const values = trial.input<float>({2, -3, 4, INFINITY, 5, -7});
  const auto segments = shape.on_device<int>(trial);
  warpbook::Workspace workspace;
  const auto expect = [&](const char* what, auto op, const std::vector<float>& expected) {
    auto* const results = trial.output<float>(expected.size());
    WARPBOOK_CHECK(warpbook::segmented_reduce(values, segments, results, op, workspace));
    trial.expect(what, results, expected);
  };
  expect("sums", warpbook::Sum{}, {0, 3, 0, INFINITY, -7});
  expect("minima", warpbook::Min{}, {INFINITY, -3, INFINITY, 5, -7});
  expect("products", cuda::std::multiplies<>{}, {1, -24, 1, INFINITY, -7});
}

}  // namespace

int main(int argc, char** argv) {
  using support::SumOf;
  using support::SumOfRecords;
  support::Trials trials("Checks warpbook::segmented_reduce on many shapes and types.");
  const std::vector<std::string> all = support::segment_patterns();
  add_ragged(trials, "non_commutative", check_reduce<Composition, int>, 200003, all);
  add_ragged(trials, "tiny_tiles", check_reduce<Composition, int, Tiny>, 200003, all);
  add_boundaries(trials, "boundaries/tiny_tiles", check_reduce<Composition, int, Tiny>, 64, 640);
  add_boundaries(trials, "boundaries/f32", check_reduce<Floats, int, Tiled>, 256, 8704);
  add_boundaries(trials, "boundaries/by_segment", check_reduce<Floats, int>, 512, 8704);
  add_ragged(trials, "by_segment", check_reduce<Floats, int>, 200003, all);

  for (const char* where : {"empties_first", "empties_in_the_middle", "empties_last"}) {
    add_pattern(trials, std::string("millions/") + where, where, {2500009},
                check_reduce<Floats, int>);
  }
  add_pattern(trials, "millions/power_law", "power_law", {7000003}, check_reduce<Floats, int>);
  add_pattern(trials, "millions/tiny_tiles", "long_and_short", {2500009},
              check_reduce<Composition, int, Tiny>);

  add_type<SumOf<std::uint8_t>, std::uint32_t>(trials, "u8");
  add_type<SumOf<std::uint8_t, std::uint64_t, 255>, std::int64_t>(trials, "u8_to_u64");
  add_type<SumOf<__half, float, 3>, std::uint64_t>(trials, "f16_to_f32");
  add_type<Floats, int>(trials, "f32");
  add_type<SumOfRecords<std::uint32_t, 3>, int>(trials, "12_bytes");
  add_type<SumOfRecords<std::uint64_t, 2>, std::int64_t>(trials, "16_bytes");
  add_type<SumOfRecords<std::uint64_t, 16>, int>(trials, "128_bytes");
  add_ragged(trials, "bf16", check_own_type<__nv_bfloat16>, 200003);
  trials.add_case("known_identities", {support::Setup::flat(6)}, check_known_identities);
  return trials.run(argc, argv);
}
