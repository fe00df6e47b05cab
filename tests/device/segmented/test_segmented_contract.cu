// The segmented primitives keep their own promises: of order, rounding, scratch and refusals. The
// contract suite has those of every primitive.

#include <thrust/iterator/counting_iterator.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "device/segmented/checks.cuh"
#include "support/float_sums.h"
#include "support/probes.cuh"
#include "support/refusal.h"
#include "support/rough_values.h"
#include "support/same_bits.cuh"

namespace {

using namespace segmented_test;
using support::Setup;
using test_util::concat;
using warpbook::Sum;
using Ragged = warpbook::RaggedSegments<int>;

int most_additions_in_sum(std::int64_t length) { return 64 + static_cast<int>(length >> 18U); }
constexpr int most_additions_in_scan = 100;

// The first run must be within its error bound. So are the others, if they have its bits.
template <bool IsScan>
void check_same_bits(Trial& trial, const Shape& shape) {
  const std::vector<float> values = support::rough_values(shape.item_bound, trial.random_bits());
  const auto segments = shape.on_device<int>(trial);
  const std::size_t results = IsScan ? shape.item_bound : shape.segments();
  const test_util::Stream stream;
  warpbook::Workspace workspace(stream);
  const auto enqueue = [&](const float* from, float* to) {
    if constexpr (IsScan) {
      WARPBOOK_CHECK(warpbook::segmented_inclusive_scan(from, segments, to, Sum{}, workspace));
    } else {
      WARPBOOK_CHECK(warpbook::segmented_reduce(from, segments, to, Sum{}, workspace));
    }
  };

  trial.offset = 0;
  const float* const input = trial.input(values);
  auto* const sums = trial.output<float>(results);
  enqueue(input, sums);
  const std::vector<float> first = trial.after(sums);
  support::expect_sums_within(
      IsScan ? most_additions_in_scan : most_additions_in_sum(shape.item_bound), first, values,
      [&](const std::vector<double>& terms) {
        return IsScan ? reference::inclusive<double>(std::plus<>{}).of(terms, shape.offsets)
                      : reference::segmented_reduce(terms, shape.offsets, std::plus<>{}, 0.0);
      });
  support::expect_same_bits(sums, first, 200, trial.random_bits(), stream,
                            [&] { enqueue(input, sums); });

  for (const int offset : {1, 2, 3}) {
    trial.offset = offset;
    const float* const moved = trial.input(values);
    trial.offset = 4 - offset;
    auto* const moved_sums = trial.output<float>(results);
    enqueue(moved, moved_sums);
    trial.expect(concat("sums at offset ", offset), moved_sums, first);
  }
}

void check_additions_in_sums(Trial& trial, const Shape& shape) {
  const float* const zeros = trial.input(std::vector<float>(shape.item_bound));
  auto* const results = trial.output<float>(shape.segments());
  reduce<int>(trial, shape, zeros, results, support::CountAdditions{},
              support::CountAdditions::identity);
  const std::vector<float> additions = trial.after(results);
  std::vector<double> most(additions.size());
  for (std::size_t s = 0; s < most.size(); ++s) {
    most[s] = most_additions_in_sum(shape.offsets[s + 1] - shape.offsets[s]);
  }
  test_util::expect_near("additions", additions, std::vector<float>(most.size()), most);
}

void check_additions_in_scan(Trial& trial, const Shape& shape) {
  float* const both = trial.in_place(std::vector<float>(shape.item_bound));
  scan<int>(trial, shape, both, both, support::CountAdditions{}, std::optional<float>());
  test_util::expect_near("additions", trial.after(both), std::vector<float>(shape.item_bound),
                         double{most_additions_in_scan});
}

template <class T, class Result>
void check_scratch_size() {
  using warpbook::segmented_reduce_scratch_bytes;
  using warpbook::segmented_scan_scratch_bytes;
  constexpr std::uint64_t end = std::uint64_t{1} << 36U;
  for (std::uint64_t segments = 1; segments < end; segments += segments / 2 + 1) {
    std::size_t previous = 0;
    for (std::uint64_t items = 0; items < end; items += items / 7 + 1) {
      const Ragged ragged(nullptr, segments, items);
      const std::size_t bytes = segmented_reduce_scratch_bytes<Result>(ragged);
      const bool fits =
          bytes >= previous &&
          bytes >= segmented_reduce_scratch_bytes<Result>(Ragged(nullptr, segments / 2, items)) &&
          bytes <= 1024 + (items * sizeof(T) + (segments + 1) * sizeof(int)) / 100 &&
          segmented_scan_scratch_bytes<Result>(ragged) <= 65536 + items * sizeof(T) / 100;
      if (!fits) {
        throw test_util::Failure(concat("the scratch for ", items, " values of ", sizeof(T),
                                        " bytes in ", segments, " segments is out of bounds"));
      }
      previous = bytes;
    }
  }
}

template <std::size_t Bytes>
void check_wide_scratch_size() {
  constexpr std::uint64_t items = 100000000;
  using Wide = std::array<char, Bytes>;
  if (warpbook::segmented_reduce_scratch_bytes<Wide>(Ragged(nullptr, 1, items)) >
      items * Bytes / 100) {
    throw test_util::Failure(concat("the scratch for values of ", Bytes, " bytes is over 1%"));
  }
}

// An H100 has more, so no run there could tell.
template <class Result>
constexpr bool ragged_scan_fits_sm_75() {
  namespace detail = warpbook::detail;
  using Policy = warpbook::ScanPolicy;
  using Heads = detail::RaggedHeads<detail::ScanTiling<Policy, Result>, int>;
  using Tiling = detail::ScanTiling<Policy, Result, Heads::shared_bytes>;
  return Heads::shared_bytes + sizeof(detail::ScanShared<Policy::block_threads, Result>) +
             Tiling::one_wave_packs * Tiling::min_tile_size * sizeof(Result) <=
         65536;
}
static_assert(ragged_scan_fits_sm_75<char>() && ragged_scan_fits_sm_75<float>() &&
              ragged_scan_fits_sm_75<float3>() && ragged_scan_fits_sm_75<std::array<char, 128>>());

void check_scratch_sizes(Trial& /*trial*/) {
  check_scratch_size<std::uint8_t, std::uint8_t>();
  check_scratch_size<std::uint8_t, std::uint64_t>();
  check_scratch_size<float, float>();
  check_scratch_size<double, double>();
  check_wide_scratch_size<33>();
  check_wide_scratch_size<40>();
  check_wide_scratch_size<64>();
  check_wide_scratch_size<128>();
}

void check_refusals(Trial& trial) {
  using support::expect_refused;
  using warpbook::segmented_inclusive_scan;
  using warpbook::segmented_reduce;
  constexpr std::uint64_t huge = std::uint64_t{1} << 32U;
  // As an input, so that the trial requires it to stay as it is.
  auto* const from = const_cast<float*>(trial.input(std::vector<float>(200, 1)));
  float* const to = from + 100;
  const Ragged ragged = Shape::of({10, 20}, 0, 70).on_device<int>(trial);
  const float* const none = nullptr;
  float* const nowhere = nullptr;
  warpbook::Workspace workspace;

  expect_refused("sums in place", segmented_reduce(from, ragged, from, Sum{}, workspace));
  expect_refused("sums past the last segment, but within the bound",
                 segmented_reduce(from, ragged, from + 99, Sum{}, workspace));
  expect_refused(
      "sums of 2^31 tiles",
      segmented_reduce(thrust::counting_iterator<std::int64_t>(0),
                       Ragged(trial.input<int>({0, 1}), 1, huge << 20U), to, Sum{}, workspace));
  expect_refused("a scan one value on",
                 segmented_inclusive_scan(from, ragged, from + 1, Sum{}, workspace));
  expect_refused("a wider scan in place",
                 segmented_inclusive_scan(reinterpret_cast<const __nv_bfloat16*>(from), ragged,
                                          from, Sum{}, workspace));

  WARPBOOK_CHECK(segmented_reduce(none, Ragged(nullptr, 0, 0), nowhere, Sum{}, nullptr, 0));
  WARPBOOK_CHECK(segmented_inclusive_scan(none, Ragged(nullptr, 0, 0), nowhere, Sum{}, nullptr, 0));
}

}  // namespace

int main(int argc, char** argv) {
  support::Trials trials("Checks the order, rounding, scratch and refusals of segmented calls.");
  for (const char* pattern : {"half_empty", "long_and_short"}) {
    add_pattern(trials, concat("same_bits/sums/", pattern), pattern, {4000037},
                check_same_bits<false>);
  }
  add_pattern(trials, "same_bits/scan/half_empty", "half_empty", {300007}, check_same_bits<true>);
  add_pattern(trials, "same_bits/scan/long_and_short", "long_and_short", {8000009},
              check_same_bits<true>);

  for (const char* pattern : {"every_length", "thousands", "long_and_short", "one_of_all"}) {
    add_pattern(trials, concat("additions/sums/", pattern), pattern, {260003, 4000037},
                check_additions_in_sums);
  }
  add_pattern(trials, "additions/scan", "long_and_short", {4000037}, check_additions_in_scan);

  trials.add_case("scratch_size", {Setup::flat(0)}, check_scratch_sizes);
  trials.add_case("refusals", {Setup::flat(0)}, check_refusals);
  return trials.run(argc, argv);
}
