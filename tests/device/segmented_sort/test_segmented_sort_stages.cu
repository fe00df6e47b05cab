// Each stage of warpbook's segmented sort, at the lengths where it hands over to the next, and on
// offsets that break the rules.

#include <cuda_bf16.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "support/lengths.h"
#include "support/sort/checked_sort.h"
#include "support/sort/key_patterns.h"
#include "support/sort/sorter.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Division;
using sort_test::Sorter;
using sort_test::Tuning;
using test_util::concat;

template <class Key, class Value>
Sorter segment_sorter(const std::string& name) {
  return sort_test::sorter_with<sort_test::DefaultPolicy, Key, Value, Division::offsets_32,
                                Division::rows>(name);
}

// The documented bounds, where they are tightest.
template <class Key, class Value, std::size_t ItemBytes>
constexpr bool is_scratch_as_documented() {
  for (const std::uint64_t items : {1U << 16U, 1U << 19U, 1U << 20U, (1U << 20U) + 1, 1U << 26U}) {
    const std::size_t most = items * ItemBytes * 11 / 10 + (1U << 20U);
    const warpbook::EqualRows rows(100, items / 100);
    if (warpbook::radix_sort_scratch_bytes<Key, Value>(items) > most ||
        warpbook::segmented_sort_scratch_bytes<Key, Value>(rows) > most + 1600) {
      return false;
    }
  }
  return true;
}
static_assert(is_scratch_as_documented<float, void, 4>() &&
              is_scratch_as_documented<double, void, 8>() &&
              is_scratch_as_documented<double, char, 9>() &&
              is_scratch_as_documented<double, int, 12>());

// Each call, ascending and descending by turns.
void check_lengths(const Sorter& sorter, Tuning tuning, Division division,
                   const std::vector<int>& lengths, std::uint64_t seed) {
  sort_test::Setup setup{{}, lengths.size() % 3, {}, division, support::offsets_of(lengths)};
  const auto keys = sort_test::extreme_keys(setup.offsets.back(), sorter.key_bits(), seed);
  for (const sort_test::Form form : forms_of(sorter, division)) {
    setup.form = form;
    const bool ascends = (static_cast<int>(form) / 2 + lengths.front()) % 2 == 0;
    check_sort(sorter, tuning, concat("extreme (the first ", lengths.front(), " are a segment)"),
               keys, {ascends ? warpbook::SortOrder::ascending : warpbook::SortOrder::descending},
               setup);
  }
}

// For rows, the host launches only the stage that their length needs.
void add_limits(support::Suite& suite, const Sorter& sorter, const char* name, Tuning tuning) {
  for (const int limit : sorter.limits) {
    const int rows = limit < 5000 ? 5 : 1;
    suite.add(concat(sorter.name, '/', name, "/around/", limit), rows * (limit + 1L), [=, &suite] {
      for (const int length : {limit, limit + 1}) {
        check_lengths(sorter, tuning, Division::rows, std::vector<int>(rows, length), suite.seed());
      }
      check_lengths(sorter, tuning, Division::offsets_32, {2, limit - 1, 0, 3}, suite.seed());
      // So many segments are listed, and the middling number goes to smaller blocks.
      for (const std::size_t segments : {200UL, sort_test::sorting::few_segments + 1}) {
        std::vector<int> lengths{1, limit, limit + 1};
        lengths.resize(segments);
        check_lengths(sorter, tuning, Division::offsets_32, lengths, suite.seed());
      }
    });
  }
}

void check_short_lengths(const Sorter& sorter, std::uint64_t seed) {
  std::vector<int> lengths(sorter.limits[0] + 6);
  std::iota(lengths.begin(), lengths.end(), 0);
  check_lengths(sorter, Tuning::usual, Division::offsets_32, lengths, seed);
  for (const int length : {0, 1, 8, 11, 32, 44, 63, 64, 65, 96, 97, 127}) {
    check_lengths(sorter, Tuning::usual, Division::rows, std::vector<int>(101, length), seed);
  }
}

// More work items than there are thread groups, so that each takes several.
void check_many_work_items(const Sorter& sorter, std::uint64_t seed) {
  const int counts[] = {9000, 2500, 700, 150, 100};
  std::vector<int> lengths;
  for (int stage = 0; stage < 5; ++stage) {
    for (int i = 0; i < counts[stage]; ++i) lengths.push_back(sorter.limits[stage] + 1 + i % 40);
  }
  check_lengths(sorter, Tuning::usual, Division::offsets_32, lengths, seed);
}

// Only a large input has its chunks merged, and only many rows go to the smaller groups.
void check_many_rows(const Sorter& sorter, std::uint64_t seed) {
  check_lengths(sorter, Tuning::usual, Division::rows, std::vector<int>(15, sorter.limits[5]),
                seed);
  for (const int length : {sorter.limits[0], sorter.limits[0] + 1, sorter.limits[1] + 1}) {
    check_lengths(sorter, Tuning::usual, Division::rows, std::vector<int>(5001, length), seed);
  }
}

// Segments that overlap ask for more entries than the lists hold, and race with each other.
void check_bad_offsets(const Sorter& sorter, int count, std::uint64_t seed) {
  test_util::Random random(seed);
  const auto keys = sort_test::random_keys(count, seed);
  const auto run = [&](const std::vector<std::int64_t>& offsets) {
    const sort_test::CheckedSort job(
        sorter, keys,
        {forms_of(sorter, Division::offsets_32).back(), 0, {}, Division::offsets_32, offsets});
    job.enqueue(Tuning::usual, {});
    job.expect_nothing_else_written(concat(" of ", offsets.size(), " bad offsets"));
  };
  run({count / 2, count, count / 2 + 7, count + 5});
  run({count, 0, -1, 0x7FFFFFFF});
  for (const int reach : {60, 700, count, 3 * count}) {
    std::vector<std::int64_t> offsets(301);
    for (std::int64_t& offset : offsets) offset = count + 9 - static_cast<int>(random.below(reach));
    run(offsets);
    offsets.resize(sort_test::sorting::few_segments + 2, count);
    run(offsets);
  }
}

void check_refusals(const Sorter& sorter, std::uint64_t seed) {
  const sort_test::CheckedSort job(sorter, sort_test::random_keys(100, seed),
                                   {{}, 0, {}, Division::offsets_32, {0, 40, 100}});
  job.enqueue(Tuning::usual, {});
  const auto expect_refused = [&](const std::string& what, auto spoil) {
    sort_test::Call call = job.call({warpbook::SortOrder::descending});
    spoil(call);
    test_util::expect(what + " is refused",
                      sorter.sort(Tuning::usual, call) == cudaErrorInvalidValue);
  };
  expect_refused("a range past the key", [](auto& call) { call.by.end_bit = 33; });
  expect_refused("a backward range", [](auto& call) { call.by = {call.by.order, 5, 4}; });
  expect_refused("a null array of values", [](auto& call) { call.values = nullptr; });
  job.verify({}, "random");  // Nothing of a refused sort ran.
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each stage of warpbook's segmented sort at its boundaries.");
  const Sorter floats = segment_sorter<float, std::int64_t>("f32+8");
  const Sorter bytes = segment_sorter<std::uint8_t, int>("u8+4");
  for (const Sorter& sorter : {floats, bytes, segment_sorter<__nv_bfloat16, void>("bf16"),
                               segment_sorter<std::int64_t, int4>("i64+16")}) {
    add_limits(suite, sorter, "usual", Tuning::usual);
    add_limits(suite, sorter, "small_gpu", Tuning::small_gpu);
    suite.add(sorter.name + "/every_short_length", 12000,
              [=, &suite] { check_short_lengths(sorter, suite.seed()); });
    for (const int count : {24001, 400009, 1100009}) {
      suite.add(concat(sorter.name, "/bad_offsets/", count), count,
                [=, &suite] { check_bad_offsets(sorter, count, suite.seed()); });
    }
    const auto add_long = [&](const char* name, Tuning tuning) {
      const int length = sorter.limits.back() + 1;
      const int whole_tiles =
          static_cast<int>((length / sorter.large_tile + 1) * sorter.large_tile);
      suite.add(concat(sorter.name, "/long_segments/", name), 5L * length, [=, &suite] {
        check_lengths(sorter, tuning, Division::offsets_32,
                      {9, length, whole_tiles, 170, 2 * length}, suite.seed());
      });
    };
    // A smaller input has no chunks to merge, on a GPU that fits the largest block.
    suite.add(sorter.name + "/merged", 1 << 20, [=, &suite] {
      check_lengths(sorter, Tuning::usual, Division::offsets_32,
                    {sorter.limits[4] + 1, sorter.limits[5], sorter.limits[5] + 1, 1 << 20},
                    suite.seed());
    });
    add_long("two_blocks", Tuning::two_blocks);
    add_long("large_tiles", Tuning::large_tiles);
  }
  suite.add("f32+8/many_work_items", 6000000, [&] { check_many_work_items(floats, suite.seed()); });
  suite.add("f32+8/many_rows", 3000000, [&] { check_many_rows(floats, suite.seed()); });
  suite.add("refusals", [&] { check_refusals(floats, suite.seed()); });
  return suite.run(argc, argv);
}
