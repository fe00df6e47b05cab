// cub::DeviceSegmentedRadixSort sorts each segment as DeviceRadixSort would, and leaves the gaps.

#include <cub/device/device_segmented_radix_sort.cuh>

#include "device/cub/sorts.cuh"

using namespace cub_test;

template <class Key, class Value = void, Buffers How = Buffers::separate, class Call>
Check radix_sort(Call call, Order order) {
  return sorting<Key, Value, How>(call, order, Pattern::any, [](Trial& trial, Order bits) {
    return std::tuple_cat(counts_and_offsets(trial, bits), bit_range<Key>(bits));
  });
}

int main(int argc, char** argv) {
  using Cub = cub::DeviceSegmentedRadixSort;
  using std::int16_t;
  using std::int8_t;
  const auto pairs = CALL(Cub::SortPairs);
  Algorithms all("cub::DeviceSegmentedRadixSort");
  all.add_segmented("SortKeys/f16", radix_sort<__half>(CALL(Cub::SortKeys), stable_ascending));
  all.add_segmented("SortKeysDescending/i8",
                    radix_sort<int8_t>(CALL(Cub::SortKeysDescending), stable_descending));
  all.add_segmented("SortPairs/i16+i32", radix_sort<int16_t, int>(pairs, stable_ascending));
  all.add_segmented("SortPairs/i16+i32/double_buffer/bits_3_to_14",
                    radix_sort<int16_t, int, Buffers::swapped>(pairs, {true, false, 3, 14}));
  all.add_segmented("SortPairsDescending/f64+i8",
                    radix_sort<double, int8_t>(CALL(Cub::SortPairsDescending), stable_descending));
  all.add_segmented("SortKeys/f16/single_call",
                    SINCE_3_4(radix_sort<__half>(SINGLE_CALL(Cub::SortKeys), stable_ascending)));
  return all.run(argc, argv);
}
