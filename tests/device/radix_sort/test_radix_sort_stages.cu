// Each stage of warpbook's radix sort, at the counts and on the keys where it changes what it does.

#include <cuda_fp16.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/lengths.h"
#include "support/sort/checked_sort.h"
#include "support/sort/key_patterns.h"
#include "support/sort/sorter.cuh"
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

template <class Key, class Value, class Tuned = Policy>
Sorter flat_sorter(const std::string& name) {
  return sort_test::sorter_with<Tuned, Key, Value, sort_test::Division::none>(name);
}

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
  add("medium_tile", Tuning::two_blocks, sorter.medium_tile);
  add("two_medium_tiles", Tuning::two_blocks, 2 * sorter.medium_tile);
  add("large_tile", Tuning::large_tiles, sorter.large_tile);
  add("two_large_tiles", Tuning::large_tiles, 2 * sorter.large_tile);
}

// A block loads its later tiles while it ranks. Two blocks do so at a size that the sanitizers can
// take. A whole GPU of them fills many groups, or with more tiles makes the look-back go far.
void add_many_tiles(support::Suite& suite, const Sorter& sorter) {
  const auto add = [&](const char* what, Tuning tuning, std::uint64_t count) {
    suite.add(concat(sorter.name, "/many_tiles/", what), count, [=, &suite] {
      check_sort(sorter, tuning, "random", random_keys(count, suite.seed()),
                 {SortOrder::descending, 1});
    });
  };
  add("two_blocks", Tuning::two_blocks, small_count);
  add("groups", Tuning::medium_tiles, 300 * sorter.medium_tile + 11);
  add("medium", Tuning::medium_tiles, 600 * sorter.medium_tile + 11);
  add("large", Tuning::usual, 300 * sorter.large_tile + 11);
}

sort_test::sorting::Progress progress_after(const Sorter& sorter, const std::string& input,
                                            const Words& keys, const sort_test::Setup& setup = {}) {
  const sort_test::CheckedSort job(sorter, keys, setup);
  job.enqueue(Tuning::medium_tiles, {});
  job.verify({}, input);
  sort_test::sorting::Progress progress{};
  WARPBOOK_CHECK(cudaMemcpy(&progress, warpbook::detail::first_line_of(job.call({}).scratch),
                            sizeof(progress), cudaMemcpyDeviceToHost));
  return progress;
}

void expect_passes(const Sorter& sorter, const std::string& input, const Words& keys,
                   unsigned digits) {
  for (const sort_test::Form form : forms_of(sorter)) {
    const auto progress = progress_after(sorter, input, keys, {form});
    test_util::expect_equal("digits with a pass", progress.variation.digits_to_sort(), digits);
  }
}

// Each set of digits that vary. An odd and an even number of passes end in the same array.
void check_shared_digits(const Sorter& sorter, std::uint64_t seed) {
  for (unsigned varying = 0; varying < 16; ++varying) {
    std::uint64_t mask = 0;
    for (unsigned digit_index = 0; digit_index < 4; ++digit_index) {
      if ((varying >> digit_index & 1U) == 0) continue;
      mask |= std::uint64_t{0xFF} << (8 * digit_index);
    }
    Words keys = random_keys(sorter.medium_tile + 9, seed);
    for (std::uint64_t& key : keys) key = (key & mask) ^ 0x12FF0034;
    expect_passes(sorter, concat("mask ", mask), keys, varying);
  }
  // Digits 2 to 6 hold copies of the sign, and only the null tells digit 7 from those.
  expect_passes(sorter, "small", sort_test::small_keys(small_count, 64, 10, seed), 0b11000011);
}

// A single key that differs must be enough to bring a pass back.
void check_lone_key(const Sorter& sorter) {
  for (int bit = 0; bit < sorter.key_bits(); bit += 9) {
    Words keys(sorter.medium_tile + 1, ~std::uint64_t{0});
    keys.back() ^= std::uint64_t{1} << bit;
    check_sort(sorter, Tuning::medium_tiles, "nearly equal", keys);
  }
}

// The top two digits get passes, and leave buckets of these lengths.
void check_buckets(const Sorter& sorter, const std::vector<int>& lengths, std::uint64_t seed) {
  const int digit_index = sorter.key_bytes - 2;
  const Words keys = sort_test::clustered_keys(lengths, 8 * digit_index, seed);
  for (const sort_test::Form form : forms_of(sorter)) {
    const auto order =
        form == sort_test::Form::in_place ? SortOrder::descending : SortOrder::ascending;
    check_sort(sorter, Tuning::medium_tiles, "clustered", keys, {order}, {form, 1, digit_index});
  }
}

void add_buckets(support::Suite& suite, const Sorter& sorter) {
  const auto add = [&](const char* what, const std::vector<int>& lengths) {
    suite.add(concat(sorter.name, "/buckets/", what), support::offsets_of(lengths).back(),
              [=, &suite] { check_buckets(sorter, lengths, suite.seed()); });
  };
  auto limits = sorter.limits;
  limits[0] = sort_test::sorting::longest_short_bucket;
  std::vector<int> around_limits;
  for (const int limit : limits) {
    around_limits.insert(around_limits.end(), {limit, 3, limit + 1});
  }
  add("every_stage", around_limits);
  add("small_groups", {around_limits.begin(), around_limits.begin() + 12});
  add("merged", {2, limits[4] + 1, 1});
  // These begin at every slot of a span.
  add("longest_short", std::vector<int>(370, limits[0] - 1));
  add("shortest_listed", std::vector<int>(370, limits[0] + 1));
}

// The sample must see ties wherever they are, and they must not keep it from the top digits.
void check_plan(const Sorter& sorter, std::uint64_t seed) {
  const auto lowest_digit_index = [&](const char* input, const Words& keys) {
    return progress_after(sorter, input, keys).lowest_digit_index;
  };
  Words keys = random_keys(4500007, seed);
  test_util::expect("random keys skip five passes", lowest_digit_index("random", keys) >= 5);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = keys[i - i % 200];
  test_util::expect("repeated keys skip four passes", lowest_digit_index("repeated", keys) >= 4);
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = i % 10 == 0 ? keys[i] : 0;
  test_util::expect_equal("passes that mostly equal keys skip",
                          lowest_digit_index("mostly 0", keys), 0);
}

// Its large tiles shrink to fewer items than a medium one can, and each needs room in the scratch.
struct NarrowLargeTiles : Policy {
  static constexpr int medium_threads = 1024;
  static constexpr int medium_bytes_per_thread = 16;
  static constexpr int large_threads = 256;
  static constexpr int large_bytes_per_thread = 160;
  static constexpr std::uint64_t fewest_large_tiles = 1;
};

// The kernels choose the path and the tiles' size, since the host knows only the bound.
void check_loose_bound(std::uint64_t bound, std::uint64_t seed) {
  const Words keys = random_keys(bound, seed);
  const test_util::DeviceBuffer<std::uint64_t> input(keys);
  warpbook::Workspace workspace;
  const std::uint64_t tile = sort_test::sorting::SmallTile<Policy, std::uint64_t>::size;
  for (const std::uint64_t count : {0UL, 1UL, tile, tile + 1, bound / 9, bound}) {
    const test_util::DeviceBuffer<std::uint64_t> counted(Words{count});
    const test_util::DeviceBuffer<std::uint64_t> sorted(keys);
    WARPBOOK_CHECK(warpbook::radix_sort_keys(
        input.data(), warpbook::DeviceCount(counted.data(), bound), sorted.data(), {}, workspace));
    Words expected = keys;
    std::sort(expected.begin(), expected.begin() + static_cast<std::ptrdiff_t>(count));
    test_util::expect_equal(concat(count, " sorted keys"), sorted.to_host(), expected);
  }
}

// Every alignment of a 16-byte load and store, with keys that are absent, rare and common.
void check_counting(const Sorter& sorter, std::uint64_t seed) {
  for (int offset = 0; offset < 16; ++offset) {
    const auto order = offset % 2 == 0 ? SortOrder::ascending : SortOrder::descending;
    check_sort(sorter, Tuning::medium_tiles, "low-entropy",
               sort_test::low_entropy_keys(sorter.medium_tile + 1 + offset / 2, seed), {order},
               {sort_test::forms_of(sorter)[offset / 2 % 2], offset * 1UL});
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each stage of warpbook's radix sort at its boundaries.");
  const Sorter bytes = flat_sorter<std::int8_t, void>("i8");
  const Sorter floats = flat_sorter<float, std::uint32_t>("f32+4");
  const Sorter wide = flat_sorter<std::uint64_t, void>("u64");
  const Sorter halves = flat_sorter<__half, std::uint16_t>("f16+2");
  for (const Sorter& sorter : {bytes, halves, floats, wide}) add_boundaries(suite, sorter);
  add_many_tiles(suite, floats);
  add_many_tiles(suite, wide);

  suite.add("u64/shared_digits", small_count, [&] { check_shared_digits(wide, suite.seed()); });
  suite.add("u64/lone_key", small_count, [&] { check_lone_key(wide); });
  add_buckets(suite, floats);
  add_buckets(suite, wide);
  suite.add("u64/plan", 4500007, [&] { check_plan(wide, suite.seed()); });
  suite.add("u64/loose_bound/medium_tiles", small_count,
            [&] { check_loose_bound(50021, suite.seed()); });
  suite.add("u64/loose_bound/buckets", 2200003, [&] { check_loose_bound(2200003, suite.seed()); });
  suite.add("u32/narrow_large_tiles", 60000, [&] {
    check_sort(flat_sorter<std::uint32_t, void, NarrowLargeTiles>("u32"), Tuning::usual, "random",
               random_keys(60000, suite.seed()));
  });
  suite.add("i8/counting", small_count, [&] { check_counting(bytes, suite.seed()); });
  return suite.run(argc, argv);
}
