// warpbook's segmented sort gives the stable order for every type of key and value, in every stage,
// and keeps to its bound on scratch.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/lengths.h"
#include "support/sort/checked_sort.h"
#include "support/sort/key_patterns.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

using sort_test::Division;
using sort_test::Sorter;
using sort_test::Tuning;
using warpbook::SortOrder;

// One segment for each stage.
void check_stages(const Sorter& sorter, Tuning tuning, std::uint64_t seed) {
  std::vector<int> lengths{0, 1, 7, 33, sorter.limits.back() + 9};
  for (const int limit : sorter.limits) lengths.push_back(limit / 2 + 5);
  sort_test::Setup setup{{}, 1, {}, Division::offsets_64, support::offsets_of(lengths, 3)};
  const int bits = sorter.key_bits();
  const sort_test::Words keys = sort_test::extreme_keys(setup.offsets.back() + 3, bits, seed);
  check_sort(sorter, tuning, "extreme", keys, {SortOrder::ascending}, setup);
  setup.form = forms_of(sorter, setup.division).back();
  check_sort(sorter, tuning, "extreme", keys,
             {SortOrder::descending, tuning == Tuning::usual ? 0 : 3}, setup);
}

void check_scratch_size(const Sorter& sorter) {
  sort_test::Call call{};
  call.division = Division::offsets_64;
  for (call.segments = 1; call.segments < std::uint64_t{1} << 40U; call.segments *= 3) {
    std::size_t before = 0;
    for (call.count = 0; call.count < std::uint64_t{1} << 40U; call.count += call.count / 7 + 1) {
      const std::size_t bytes = sorter.scratch_bytes(call);
      const std::uint64_t copy = call.count * (sorter.key_bytes + sorter.value_bytes);
      test_util::expect(
          test_util::concat("the scratch for ", call.count, " items in ", call.segments,
                            " segments grows, within its bound"),
          bytes >= before && bytes <= copy + copy / 10 + 16 * call.segments + (1U << 20U));
      before = bytes;
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's segmented sort for each type, direction and stage.");
  for (const Sorter& sorter : sort_test::all_sorters()) {
    const int count = 2 * sorter.limits.back();
    suite.add(sorter.name + "/usual", count,
              [=, &suite] { check_stages(sorter, Tuning::usual, suite.seed()); });
    suite.add(sorter.name + "/small_gpu", count,
              [=, &suite] { check_stages(sorter, Tuning::small_gpu, suite.seed()); });
    suite.add(sorter.name + "/scratch_size", [=] { check_scratch_size(sorter); });
  }
  return suite.run(argc, argv);
}
