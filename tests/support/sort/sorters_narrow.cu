#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "support/sort/sorter.cuh"

std::vector<sort_test::Sorter> sort_test::narrow_sorters() {
  std::vector<Sorter> sorters;
  add_sorters<std::uint8_t>(sorters, "u8");
  add_sorters<std::int8_t>(sorters, "i8");
  add_sorters<std::uint16_t>(sorters, "u16");
  add_sorters<std::int16_t>(sorters, "i16");
  sorters.push_back(sorter_of<__half, float>("f16+4"));
  sorters.push_back(sorter_of<__nv_bfloat16, float>("bf16+4"));
  sorters.push_back(sorter_of<std::uint8_t, char>("u8+1"));
  sorters.push_back(sorter_of<std::int16_t, int4>("i16+16"));
  return sorters;
}
