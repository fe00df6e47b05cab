// Each stage of warpbook's radix sort, at the counts and on the keys where it changes what it does.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/radix_sort/job.h"
#include "device/radix_sort/patterns.h"
#include "device/radix_sort/sorter.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::check_sort;
using sort_test::random_keys;
using sort_test::Sorter;
using sort_test::Tuning;
using sort_test::Words;
using test_util::concat;
using warpbook::SortOrder;
using Policy = warpbook::RadixSortPolicy;

// The sanitizers run only small cases, and these must hold a whole tile of the largest kind.
constexpr std::uint64_t small_count = 24001;

void add_boundaries(support::Suite& suite, const Sorter& sorter) {
  const auto add = [&](const char* what, Tuning tuning, std::uint64_t middle) {
    suite.add(concat(sorter.name, "/around/", what), middle + 1, [=, &suite] {
      for (const std::uint64_t count : {middle - 1, middle, middle + 1}) {
        check_sort(sorter, tuning, "extreme",
                   sort_test::extreme_keys(count, sorter.key_bits(), suite.seed()));
      }
    });
  };
  add("one_key", Tuning::usual, 1);
  add("one_warp", Tuning::usual, 32);
  add("small_tile", Tuning::usual, sorter.small_tile);
  add("two_small_tiles", Tuning::usual, 2 * sorter.small_tile);
  add("most_to_merge", Tuning::usual, Policy::most_to_merge * std::min(sorter.key_bytes, 3) / 3);
  add("medium_tile", Tuning::medium_tiles, sorter.medium_tile);
  add("two_medium_tiles", Tuning::medium_tiles, 2 * sorter.medium_tile);
  add("large_tile", Tuning::large_tiles, sorter.large_tile);
  add("two_large_tiles", Tuning::large_tiles, 2 * sorter.large_tile);
}

// A block loads its later tiles while it ranks. Two blocks do so at a size that the sanitizers can
// take; a whole GPU of them makes the look-back go far.
void add_many_tiles(support::Suite& suite, const Sorter& sorter) {
  const auto add = [&](const char* what, Tuning tuning, std::uint64_t count) {
    suite.add(concat(sorter.name, "/many_tiles/", what), count, [=, &suite] {
      check_sort(sorter, tuning, "random", random_keys(count, suite.seed()),
                 {SortOrder::descending, 1});
    });
  };
  add("two_blocks", Tuning::two_blocks, small_count);
  add("medium", Tuning::medium_tiles, 600 * sorter.medium_tile + 11);
  add("large", Tuning::usual, 300 * sorter.large_tile + 11);
}

warpbook::detail::radix_sort::Plan plan_after(const Sorter& sorter, const std::string& input,
                                              const Words& keys, const warpbook::SortBy& by = {}) {
  const sort_test::Job job(sorter, keys);
  job.enqueue(Tuning::medium_tiles, by);
  job.verify(by, input);
  warpbook::detail::radix_sort::Plan plan{};
  WARPBOOK_CHECK(cudaMemcpy(&plan, job.call(by).scratch, sizeof(plan), cudaMemcpyDeviceToHost));
  return plan;
}

// Each set of digits that vary. An odd and an even number of passes end in the same array.
void check_shared_digits(const Sorter& sorter, std::uint64_t seed) {
  for (unsigned varying = 0; varying < 16; ++varying) {
    std::uint64_t mask = 0;
    int passes = 0;
    for (unsigned place = 0; place < 4; ++place) {
      if ((varying >> place & 1U) == 0) continue;
      mask |= std::uint64_t{0xFF} << (8 * place);
      ++passes;
    }
    Words keys = random_keys(sorter.medium_tile + 9, seed);
    for (std::uint64_t& key : keys) key = (key & mask) ^ 0x12FF0034;
    const auto plan = plan_after(sorter, concat("mask ", mask), keys);
    int planned = 0;
    for (const auto& step : plan.full_sort) planned += step.is_needed ? 1 : 0;
    test_util::expect_equal("passes", planned, std::max(passes, 1));
  }
}

// A single key that differs must be enough to bring a pass back.
void check_lone_key(const Sorter& sorter) {
  for (int bit = 0; bit < sorter.key_bits(); bit += 9) {
    Words keys(sorter.medium_tile + 1, ~std::uint64_t{0});
    keys.back() ^= std::uint64_t{1} << bit;
    check_sort(sorter, Tuning::medium_tiles, "nearly equal", keys);
  }
}

// Random keys, of which `length` share their top 40 bits with `top`. Every third of those is equal.
Words keys_with_tie(std::uint64_t top, std::size_t length, std::uint64_t seed) {
  Words keys = random_keys(small_count, seed);
  for (std::uint64_t& key : keys) {
    if (key >> 48U == top >> 48U) key ^= std::uint64_t{1} << 55U;  // So that no other key joins.
  }
  for (std::size_t i = 0; i < length; ++i) {
    std::uint64_t& key = keys[i * 89 % small_count];
    key = top >> 24U << 24U | (i % 3 == 0 ? 7 : key % (1U << 24U));
  }
  return keys;
}

void check_shortcut(const Sorter& sorter, std::uint64_t top, std::uint64_t seed) {
  constexpr std::size_t longest = warpbook::detail::radix_sort::longest_tie;
  for (const std::size_t length : {std::size_t{5}, longest, longest + 1, 2 * longest}) {
    const auto plan = plan_after(sorter, concat(length, " tied"), keys_with_tie(top, length, seed));
    test_util::expect_equal("bits left to the ties", plan.tie_shift, 48);
    test_util::expect_equal("the full sort ran", plan.needs_full_sort != 0, length > longest);
  }
}

void check_sample_refuses_shortcut(const Sorter& sorter, std::uint64_t seed) {
  Words keys = random_keys(1000003, seed);
  for (std::size_t i = 3001; i < keys.size(); ++i) keys[i] = keys[i - 3001];
  test_util::expect_equal("bits left to the ties", plan_after(sorter, "repeated", keys).tie_shift,
                          0);
}

// Every alignment of a 16-byte load and store, with keys that are absent, rare and common.
void check_counting(const Sorter& sorter, std::uint64_t seed) {
  for (int offset = 0; offset < 16; ++offset) {
    const auto order = offset % 2 == 0 ? SortOrder::ascending : SortOrder::descending;
    check_sort(sorter, Tuning::medium_tiles, "low-entropy",
               sort_test::low_entropy_keys(sorter.medium_tile + 1 + offset / 2, seed), {order},
               offset);
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each stage of warpbook's radix sort at its boundaries.");
  const Sorter bytes = sort_test::sorter_of<std::int8_t>("i8");
  const Sorter floats = sort_test::sorter_of<float, std::uint32_t>("f32+4");
  const Sorter wide = sort_test::sorter_of<std::uint64_t>("u64");
  for (const Sorter& sorter : {bytes, floats, wide}) add_boundaries(suite, sorter);
  add_many_tiles(suite, floats);
  add_many_tiles(suite, wide);

  suite.add("u64/shared_digits", small_count, [&] { check_shared_digits(wide, suite.seed()); });
  suite.add("u64/lone_key", small_count, [&] { check_lone_key(wide); });
  const auto add_shortcut = [&](const char* where, std::uint64_t top) {
    suite.add(concat("u64/shortcut/tie_", where), small_count,
              [&, top] { check_shortcut(wide, top, suite.seed()); });
  };
  add_shortcut("first", 0);
  add_shortcut("across_tiles", 0x14D0 * (std::uint64_t{1} << 48U));  // Near key 2,048 of 24,001.
  add_shortcut("last", ~std::uint64_t{0});
  suite.add("u64/shortcut/refused", 1000003,
            [&] { check_sample_refuses_shortcut(wide, suite.seed()); });
  suite.add("i8/counting", small_count, [&] { check_counting(bytes, suite.seed()); });
  return suite.run(argc, argv);
}
