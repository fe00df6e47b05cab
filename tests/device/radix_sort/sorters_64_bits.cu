#include "device/radix_sort/sorter.cuh"

std::vector<sort_test::Sorter> sort_test::sorters_of_64_bits() {
  std::vector<Sorter> sorters;
  add_sorters<std::uint64_t>(sorters, "u64");
  add_sorters<std::int64_t>(sorters, "i64");
  add_sorters<double>(sorters, "f64");
  return sorters;
}
