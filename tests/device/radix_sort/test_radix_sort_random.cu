// warpbook's radix sort equals a stable sort on the host, for seeded types, counts, keys and calls.

#include <cstdint>
#include <vector>

#include "support/sort/checked_sort.h"
#include "support/sort/choices.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Sorter;
using sort_test::Tuning;

constexpr int sorts_in_a_case = 10;

// Half the sorts are told which digits to leave to the buckets, since that must never matter.
void check_random_sort(const std::vector<Sorter>& sorters, sort_test::Choices& choose, int count) {
  const Sorter sorter = choose.one_of(sorters);
  const warpbook::SortBy by = choose.by(sorter.key_bits());
  sort_test::Setup setup{choose.one_of(sort_test::forms_of(sorter)), choose.below(4) * 1UL};
  const int digits = (by.end_bit.value_or(sorter.key_bits()) - by.begin_bit + 7) / 8;
  if (choose.below(2) == 0) setup.lowest_digit_index = choose.below(digits);
  const auto tuning =
      choose.one_of<Tuning>({Tuning::usual, Tuning::medium_tiles, Tuning::two_blocks});
  const auto [kind, keys] = choose.keys(count, sorter.key_bits());
  check_sort(sorter, tuning, kind + ' ' + sorter.name, keys, by, setup);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's radix sort on random types, counts, keys and calls.");
  const std::vector<Sorter> sorters = sort_test::all_sorters();
  const auto add = [&](const char* size, int cases, int fewest_bits, int most_bits) {
    for (int number = 0; number < cases; ++number) {
      suite.add(test_util::concat(size, '/', number), 1 << most_bits, [=, &suite, &sorters] {
        sort_test::Choices choose(test_util::random_word(suite.seed(), 100 * most_bits + number));
        for (int i = 0; i < sorts_in_a_case; ++i) {
          check_random_sort(sorters, choose, choose.count(fewest_bits, most_bits));
        }
      });
    }
  };
  add("tiny", 2, 1, 11);
  add("small", 4, 12, 14);
  add("middling", 20, 15, 18);
  add("large", 1, 20, 22);
  return suite.run(argc, argv);
}
