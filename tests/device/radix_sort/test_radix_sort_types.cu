// warpbook's radix sort gives the stable order for every type of key and value, on every path.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/sort/checked_sort.h"
#include "support/sort/key_patterns.h"
#include "support/sort/sorter.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Sorter;
using sort_test::Tuning;
using warpbook::SortOrder;

constexpr std::uint64_t sorts_in_a_case = 18;

void check_path(const Sorter& sorter, Tuning tuning, std::size_t count, std::uint64_t seed) {
  const int bits = sorter.key_bits();
  const sort_test::Words extremes = sort_test::extreme_keys(count, bits, seed);
  sort_test::CheckedSort job(sorter, extremes, {sort_test::Form::copying, 1});
  const auto check = [&](const char* input, const sort_test::Words& keys, warpbook::SortBy by) {
    job.load(keys);
    job.enqueue(tuning, by);
    job.verify(by, input);
  };

  test_util::Random random(seed + count);
  for (const SortOrder order : {SortOrder::ascending, SortOrder::descending}) {
    check("random", sort_test::random_keys(count, seed), {order});
    check("low-entropy", sort_test::low_entropy_keys(count, seed), {order});
    check("extreme", extremes, {order});
    check("extreme", extremes, {order, bits - 1});  // The sign alone: CUB's known defect 7.
    check("extreme", extremes, {order, 3, bits - 2});
    const auto begin = static_cast<int>(random.below(bits));
    check("extreme", extremes, {order, begin, begin + 1 + random.below(bits - begin)});
    check("extreme", extremes, {order, begin, begin});
  }

  // In place, an odd number of digits takes one more pass.
  for (const sort_test::Form form : forms_of(sorter)) {
    if (form == sort_test::Form::copying) continue;
    check_sort(sorter, tuning, "extreme", extremes, {SortOrder::ascending}, {form, 1});
    check_sort(sorter, tuning, "extreme", extremes, {SortOrder::descending, 8 % bits}, {form});
  }
}

void check_scratch_size(const Sorter& sorter) {
  sort_test::Call call{};
  for (const sort_test::Form form : forms_of(sorter)) {
    call.form = form;
    std::size_t before = 0;
    for (call.count = 0; call.count < std::uint64_t{1} << 40U; call.count += call.count / 7 + 1) {
      const std::size_t bytes = sorter.scratch_bytes(call);
      const std::uint64_t copy = call.count * (sorter.key_bytes + sorter.value_bytes);
      test_util::expect(
          test_util::concat("the scratch for ", call.count, " items grows, within its bound"),
          bytes >= before && bytes <= copy + copy / 10 + (1U << 20U));
      before = bytes;
    }
  }
}

void add_paths(support::Suite& suite, const Sorter& sorter) {
  const auto add = [&](const char* path, Tuning tuning, std::size_t count) {
    suite.add(sorter.name + '/' + path, sorts_in_a_case * count,
              [=, &suite] { check_path(sorter, tuning, count, suite.seed()); });
  };
  add("one_tile", Tuning::usual, sorter.small_tile * 3 / 4 - 19);
  add("merged", Tuning::usual, 2 * sorter.small_tile + 77);
  add("medium_tiles", Tuning::two_blocks, 3 * sorter.medium_tile + 77);
  add("large_tiles", Tuning::large_tiles, sorter.large_tile + 3001);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's radix sort for each type, direction and path.");
  for (const Sorter& sorter : sort_test::all_sorters()) {
    add_paths(suite, sorter);
    suite.add(sorter.name + "/scratch_size", [=] { check_scratch_size(sorter); });
  }
  add_paths(suite, sort_test::sorter_with_odd_policy());
  return suite.run(argc, argv);
}
