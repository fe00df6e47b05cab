// The segmented primitives keep to the segments that they are given: with items outside them, with
// a count on the device, and, as far as the arrays go, with offsets that are wrong.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "device/segmented/checks.cuh"
#include "support/watched.cuh"

namespace {

using namespace segmented_test;
using support::Affine;
using support::Compose;
using support::Composition;
using support::watched;
using test_util::concat;

template <class Reduction, class Offset, class Tiles>
void check_both(Trial& trial, const Shape& shape) {
  check_reduce<Reduction, Offset, Tiles>(trial, shape);
  check_scan<Reduction, Offset, Tiles>(trial, shape);
}

// Only the items from `first` up to `end` may be read or written.
void check_accesses(Trial& trial, const Shape& shape, std::int64_t first, std::int64_t end) {
  const auto values = support::make_values<Composition>(shape.item_bound, trial.random_bits());
  const support::Tally reads(trial);
  const support::Tally writes(trial);
  const auto input = watched(trial.input(values), first, end, reads);
  auto* const totals = trial.output<Affine>(shape.segment_bound());
  reduce<std::int64_t, Tiny>(trial, shape, input, watched(totals, 0, shape.segments(), writes),
                             Compose{}, Composition::identity);
  reads.expect_none("the reduction's stray reads");
  writes.expect_none("the reduction's stray writes");
  auto* const prefixes = trial.output<Affine>(shape.item_bound);
  scan<std::int64_t, Tiny>(trial, shape, input, watched(prefixes, first, end, writes), Compose{},
                           std::optional<Affine>());
  reads.expect_none("the scan's stray reads");
  writes.expect_none("the scan's stray writes");
}

void check_within_segments(Trial& trial, const Shape& shape) {
  check_accesses(trial, shape, shape.offsets.front(), shape.offsets.back());
}

void add_margins(support::Trials& trials, const std::string& name, Check check) {
  for (const char* pattern : {"half_empty", "up_to_100", "one_of_all", "all_empty"}) {
    trials.add_case(concat("margins/", name, '/', pattern),
                    support::varied_setups({0, 1, 50, 701, 9001, 9001}), [=](Trial& trial) {
                      // None, part of a pack, or more than a tile.
                      const auto margin = [&] { return trial.pick({3, 130, 7919}, {0}); };
                      const int before = margin();
                      check(trial, Shape::random(trial, pattern, before, margin()));
                    });
  }
  trials.add_case(
      concat("margins/", name, "/wide"), {support::Setup::flat(100003)},
      [=](Trial& trial) { check(trial, Shape::random(trial, "power_law", 200003, 300007)); });
}

void add_device_counts(support::Trials& trials, const std::string& name, bool is_signed,
                       Check check) {
  for (const auto& [pattern, size] :
       {std::pair("half_empty", 9001), std::pair("half_empty", 100003),
        std::pair("whole_warps", 9001), std::pair("whole_warps", 300007)}) {
    trials.add_case(
        concat("device_count/", name, '/', pattern, '/', size), {support::Setup::flat(size, 1)},
        [check, is_signed, pattern = pattern](Trial& trial) {
          const Shape whole = Shape::random(trial, pattern, 5, 3);
          const std::int64_t bound = whole.segments();
          for (const std::int64_t count :
               {std::int64_t{-1}, std::int64_t{0}, std::int64_t{1}, bound / 3, bound, bound + 1}) {
            const std::int64_t taken =
                count < 0 && !is_signed ? bound : std::clamp<std::int64_t>(count, 0, bound);
            Shape shape = whole;
            shape.offsets.resize(taken + 1);
            shape.spare_segments = bound - taken;
            shape.device_count = count;
            check(trial, shape);
          }
        });
  }
}

// More tiles than the blocks that such a bound gets, so each takes several.
void check_mostly_empty(Trial& trial) {
  std::vector<int> lengths(400009);
  for (int i = 0; i < trial.count; ++i) ++lengths[trial.random_below(400009)];
  Shape shape = Shape::of(lengths);
  shape.spare_segments = 100003;
  shape.device_count = shape.segments();
  check_reduce<Composition, int, Tiny>(trial, shape);
}

// Half of the segments are tiny, and lie at one end. The mean length is enough for a block to guess
// where its offsets are, and most guesses are too high, or too low.
void add_skewed(support::Trials& trials, const std::string& name, int segments, Check check) {
  for (const bool long_first : {true, false}) {
    trials.add_case(concat("skewed/", name, long_first ? "/long_first" : "/long_last"),
                    {support::Setup::flat(200 * segments)}, [=](Trial& trial) {
                      std::vector<int> lengths(segments);
                      for (int s = 0; s < segments; ++s) {
                        const bool is_long = (s < segments / 2) == long_first;
                        lengths[s] = (is_long ? 380 : 0) + trial.random_below(20);
                      }
                      check(trial, Shape::of(lengths));
                    });
  }
}

// Gives offset number `s` of a good shape another value.
using Spoil = std::int64_t (*)(Trial&, const Shape& good, std::int64_t s);

struct Fault {
  const char* name;
  Spoil spoil;
};

constexpr Fault faults[] = {
    {"decreasing",
     [](Trial&, const Shape& good, std::int64_t s) { return good.item_bound - good.offsets[s]; }},
    {"negative", [](Trial&, const Shape& good,
                    std::int64_t s) { return good.offsets[s] - good.item_bound / 2; }},
    {"past_the_bound",
     [](Trial&, const Shape& good, std::int64_t s) { return 3 * good.offsets[s]; }},
    {"zigzag", [](Trial&, const Shape& good, std::int64_t s) { return s % 2 * good.item_bound; }},
    {"shuffled",
     [](Trial& trial, const Shape& good, std::int64_t s) -> std::int64_t {
       const bool is_end = s == 0 || s == good.segments();
       return is_end ? good.offsets[s] : trial.random_below(good.item_bound + 1);
     }},
    {"slightly_off",
     [](Trial& trial, const Shape& good, std::int64_t s) {
       return good.offsets[s] + trial.random_below(301) - 150;
     }},
    {"a_few_limits",
     [](Trial& trial, const Shape& good, std::int64_t s) {
       using Wide = std::numeric_limits<std::int64_t>;
       using Narrow = std::numeric_limits<std::int32_t>;
       const std::int64_t limits[] = {Wide::min(), Wide::max(), Narrow::min(), Narrow::max(), -1};
       return trial.random_below(50) == 0 ? limits[trial.random_below(5)] : good.offsets[s];
     }},
    {"random_bits",
     [](Trial& trial, const Shape&, std::int64_t) -> std::int64_t { return trial.random_bits(); }},
};

// The results may be anything. When the trial ends, it checks the guards and the inputs.
template <class Reduction, class Offset, class Tiles>
void run_both(Trial& trial, const Shape& shape) {
  using Result = typename Reduction::Result;
  const typename Reduction::Op op;
  const auto* const values =
      shifted(trial).input(support::make_values<Reduction>(shape.item_bound, 1));
  reduce<Offset, Tiles>(trial, shape, values, trial.output<Result>(shape.segments()), op,
                        Reduction::identity);
  scan<Offset, Tiles>(trial, shape, values, trial.output<Result>(shape.item_bound), op,
                      std::optional(Reduction::identity));
}

void check_bad_offsets(Trial& trial, Spoil spoil) {
  for (const char* pattern : {"up_to_5", "half_empty", "whole_warps"}) {
    const Shape good = Shape::random(trial, pattern);
    Shape bad = good;
    for (std::int64_t s = 0; s <= good.segments(); ++s) bad.offsets[s] = spoil(trial, good, s);
    // First, since it reports a stray access that would make the others fault.
    check_accesses(trial, bad, 0, bad.item_bound);
    run_both<Composition, int, Tiny>(trial, bad);
    run_both<Floats, int, Tiled>(trial, bad);
    run_both<Floats, std::uint64_t, Tuned>(trial, bad);
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Trials trials("Checks that the segmented primitives keep to their segments and arrays.");
  add_margins(trials, "tiny_tiles", check_both<Composition, int, Tiny>);
  add_margins(trials, "f32", check_both<Floats, int, Tuned>);
  add_margins(trials, "tiled_f32", check_both<Floats, int, Tiled>);
  add_margins(trials, "accesses", check_within_segments);
  add_device_counts(trials, "tiny_tiles", true, check_both<Composition, int, Tiny>);
  add_device_counts(trials, "f32", false, check_both<Floats, std::uint64_t, Tuned>);
  add_device_counts(trials, "accesses", true, check_within_segments);
  trials.add_case("device_count/mostly_empty", {support::Setup::flat(30011)}, check_mostly_empty);
  add_skewed(trials, "tiny_tiles", 200, check_both<Composition, int, Tiny>);
  add_skewed(trials, "f32", 3000, check_both<Floats, int, Tiled>);
  for (const Fault& fault : faults) {
    const auto check = [&](Trial& trial) { check_bad_offsets(trial, fault.spoil); };
    trials.add_case(concat("bad/", fault.name, "/small"), support::varied_setups({20011, 701}),
                    check);
    trials.add_case(concat("bad/", fault.name, "/large"), support::varied_setups({100003}), check);
  }
  return trials.run(argc, argv);
}
