// warpbook's segmented sort equals a stable sort of each segment on the host, for seeded types,
// shapes, keys and calls.

#include <cstdint>
#include <string>
#include <vector>

#include "support/lengths.h"
#include "support/sort/checked_sort.h"
#include "support/sort/choices.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Division;
using sort_test::Sorter;
using sort_test::Tuning;

void check_random_shape(const std::vector<Sorter>& sorters, sort_test::Choices& choose,
                        const std::string& pattern, int size) {
  const Sorter sorter = choose.one_of(sorters);
  sort_test::Setup setup{choose.one_of(forms_of(sorter, Division::offsets_64)),
                         choose.below(4) * 1UL};
  setup.division = Division::offsets_64;
  setup.offsets = support::offsets_of(choose.lengths({pattern}, size), choose.below(3) * 21L);
  const auto count = static_cast<int>(setup.offsets.back()) + choose.below(3) * 21;
  const auto tuning = choose.one_of<Tuning>({Tuning::usual, Tuning::two_blocks, Tuning::small_gpu});
  const auto [kind, keys] = choose.keys(count, sorter.key_bits());
  check_sort(sorter, tuning, kind + ' ' + sorter.name, keys, choose.by(sorter.key_bits()), setup);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's segmented sort on random types, shapes, keys and calls.");
  const std::vector<Sorter> sorters = sort_test::all_sorters();
  std::uint64_t number = 0;
  const auto add = [&](const std::string& pattern, const char* size, int sorts, int most_bits) {
    suite.add(pattern + size, 1 << most_bits, [=, &suite, &sorters, own = number++] {
      sort_test::Choices choose(test_util::random_word(suite.seed(), own));
      for (int i = 0; i < sorts; ++i) {
        check_random_shape(sorters, choose, pattern, choose.count(most_bits - 3, most_bits));
      }
    });
  };
  for (const std::string& pattern : support::segment_patterns()) {
    add(pattern, "/small", 3, 14);
    add(pattern, "/large", 12, 19);
  }
  return suite.run(argc, argv);
}
