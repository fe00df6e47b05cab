#include <cstddef>
#include <cstdint>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "sorts.cuh"

namespace survey {

using Call = bench::CubCall::Call;

template <class Key, bool HasValues>
Call cub_segmented_radix_sort(const SortArrays<Key>& arrays, const int* offsets, int segments) {
  return [=](void* scratch, std::size_t& bytes) {
    constexpr int bits = 8 * sizeof(Key);
    if constexpr (HasValues) {
      return cub::DeviceSegmentedRadixSort::SortPairs(
          scratch, bytes, arrays.keys, arrays.sorted_keys, arrays.values, arrays.sorted_values,
          arrays.count, segments, offsets, offsets + 1, 0, bits, arrays.stream);
    } else {
      return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, arrays.keys,
                                                     arrays.sorted_keys, arrays.count, segments,
                                                     offsets, offsets + 1, 0, bits, arrays.stream);
    }
  };
}

template <class Key, bool HasValues>
Call cub_segmented_sort(const SortArrays<Key>& arrays, const int* offsets, int segments) {
  return [=](void* scratch, std::size_t& bytes) {
    if constexpr (HasValues) {
      return cub::DeviceSegmentedSort::SortPairs(scratch, bytes, arrays.keys, arrays.sorted_keys,
                                                 arrays.values, arrays.sorted_values, arrays.count,
                                                 segments, offsets, offsets + 1, arrays.stream);
    } else {
      return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, arrays.keys, arrays.sorted_keys,
                                                arrays.count, segments, offsets, offsets + 1,
                                                arrays.stream);
    }
  };
}

using Words = SortArrays<std::uint32_t>;
template Call cub_segmented_radix_sort<std::uint32_t, false>(const Words&, const int*, int);
template Call cub_segmented_sort<std::uint32_t, false>(const Words&, const int*, int);
template Call cub_segmented_radix_sort<float, true>(const SortArrays<float>&, const int*, int);
template Call cub_segmented_sort<float, true>(const SortArrays<float>&, const int*, int);
template Call cub_segmented_radix_sort<float, false>(const SortArrays<float>&, const int*, int);
template Call cub_segmented_sort<float, false>(const SortArrays<float>&, const int*, int);

}  // namespace survey
