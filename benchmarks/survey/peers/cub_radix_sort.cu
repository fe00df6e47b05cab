#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>

#include "sorts.cuh"

namespace survey {

template <class Key>
bench::CubCall::Call cub_radix_sort(const SortArrays<Key>& arrays, SortBits bits) {
  return [=](void* scratch, std::size_t& bytes) {
    using Sort = cub::DeviceRadixSort;
    const auto sort_keys = [&](auto... all) {
      return bits.is_descending ? Sort::SortKeysDescending(scratch, bytes, all...)
                                : Sort::SortKeys(scratch, bytes, all...);
    };
    const auto sort_pairs = [&](auto... all) {
      return bits.is_descending ? Sort::SortPairsDescending(scratch, bytes, all...)
                                : Sort::SortPairs(scratch, bytes, all...);
    };
    if (arrays.values == nullptr) {
      return sort_keys(arrays.keys, arrays.sorted_keys, arrays.count, bits.begin, bits.end,
                       arrays.stream);
    }
    return sort_pairs(arrays.keys, arrays.sorted_keys, arrays.values, arrays.sorted_values,
                      arrays.count, bits.begin, bits.end, arrays.stream);
  };
}

template bench::CubCall::Call cub_radix_sort(const SortArrays<std::uint32_t>&, SortBits);
template bench::CubCall::Call cub_radix_sort(const SortArrays<std::uint64_t>&, SortBits);
template bench::CubCall::Call cub_radix_sort(const SortArrays<float>&, SortBits);

}  // namespace survey
