// cub::DeviceSegmentedSort sorts each segment and leaves the gaps. Only its Stable functions must
// keep ties in order. There are no NaNs, because of known defect 27.

#include <cub/device/device_segmented_sort.cuh>

#include "device/cub/sorts.cuh"

using namespace cub_test;

template <class Key, class Value = void, Buffers How = Buffers::separate, class Call>
Check sort(Call call, Order order) {
  return sorting<Key, Value, How>(call, order, Pattern::ordered, counts_and_offsets);
}

// A Stable function has the types of its twin, and so needs no kernels of its own.
int main(int argc, char** argv) {
  using Cub = cub::DeviceSegmentedSort;
  using std::int64_t;
  using std::int8_t;
  Algorithms all("cub::DeviceSegmentedSort");
  all.add_segmented("SortKeys/f16", sort<__half>(CALL(Cub::SortKeys), ascending));
  all.add_segmented("StableSortKeys/f16",
                    sort<__half>(CALL(Cub::StableSortKeys), stable_ascending));
  all.add_segmented("SortKeysDescending/bf16",
                    sort<__nv_bfloat16>(CALL(Cub::SortKeysDescending), descending));
  all.add_segmented("SortKeysDescending/f64",
                    sort<double>(CALL(Cub::SortKeysDescending), descending));
  all.add_segmented("StableSortKeysDescending/f64",
                    sort<double>(CALL(Cub::StableSortKeysDescending), stable_descending));
  all.add_segmented("SortPairs/i8+i64/double_buffer",
                    sort<int8_t, int64_t, Buffers::swapped>(CALL(Cub::SortPairs), ascending));
  all.add_segmented("StableSortPairs/i8+i64",
                    sort<int8_t, int64_t>(CALL(Cub::StableSortPairs), stable_ascending));
  all.add_segmented("SortPairsDescending/f32+i32",
                    sort<float, int>(CALL(Cub::SortPairsDescending), descending));
  all.add_segmented("StableSortPairsDescending/f32+i32",
                    sort<float, int>(CALL(Cub::StableSortPairsDescending), stable_descending));
  all.add_segmented("StableSortKeys/f16/single_call",
                    SINCE_3_4(sort<__half>(SINGLE_CALL(Cub::StableSortKeys), stable_ascending)));
  return all.run(argc, argv);
}
