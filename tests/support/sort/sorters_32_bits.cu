#include "support/sort/sorter.cuh"

std::vector<sort_test::Sorter> sort_test::sorters_of_32_bits() {
  std::vector<Sorter> sorters;
  add_sorters<std::uint32_t>(sorters, "u32");
  add_sorters<std::int32_t>(sorters, "i32");
  add_sorters<float>(sorters, "f32");
  sorters.push_back(sorter_of<std::int32_t, bool>("i32+1"));
  sorters.push_back(sorter_of<float, double2>("f32+16"));
  return sorters;
}
