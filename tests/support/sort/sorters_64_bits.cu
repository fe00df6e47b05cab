#include "support/sort/sorter.cuh"

std::vector<sort_test::Sorter> sort_test::sorters_of_64_bits() {
  std::vector<Sorter> sorters;
  add_sorters<std::uint64_t>(sorters, "u64");
  add_sorters<std::int64_t>(sorters, "i64");
  sorters.push_back(sorter_of<std::int64_t, short>("i64+2"));
  add_sorters<double>(sorters, "f64");
  return sorters;
}

namespace {

// A partial warp, and tiles whose sizes divide nothing.
struct OddPolicy : warpbook::RadixSortPolicy {
  static constexpr int small_threads = 100;
  static constexpr int small_key_bytes_per_thread = 24;
  static constexpr int medium_threads = 288;
  static constexpr int medium_bytes_per_thread = 36;
  static constexpr int large_threads = 992;
  static constexpr int large_bytes_per_thread = 24;
};

}  // namespace

sort_test::Sorter sort_test::sorter_with_odd_policy() {
  return sorter_with<OddPolicy, std::int64_t, float, Division::none>("odd_policy");
}
