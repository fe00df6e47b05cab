// cub::DeviceRadixSort is stable, treats the two zeros as equal, and orders NaNs by their bits.

#include <cub/device/device_radix_sort.cuh>
#include <cuda/std/tuple>

#include "device/cub/sorts.cuh"

using namespace cub_test;

template <class Key, class Value = void, Buffers How = Buffers::separate, class Call>
Check radix_sort(Call call, Order order) {
  return sorting<Key, Value, How>(call, order, Pattern::any, [](Trial& trial, Order bits) {
    return std::tuple_cat(std::tuple(trial.count), bit_range<Key>(bits));
  });
}

struct KeyOf {
  HOST_DEVICE cuda::std::tuple<std::int32_t&> operator()(Keyed& item) const { return {item.key}; }
};

auto count_and_decomposer(Trial& trial, Order /*order*/) {
  return std::tuple(trial.count, KeyOf{});
}

// Floats get no range of bits, because of known defect 7.
int main(int argc, char** argv) {
  using Cub = cub::DeviceRadixSort;
  using std::int64_t;
  using std::int8_t;
  const auto keys_descending = CALL(Cub::SortKeysDescending);
  const auto pairs = CALL(Cub::SortPairs);
  const auto pairs_descending = CALL(Cub::SortPairsDescending);
  Algorithms all("cub::DeviceRadixSort");
  all.add("SortKeys/struct", sorting<Keyed>(CALL(Cub::SortKeys), stable_ascending, Pattern::any,
                                            count_and_decomposer));
  all.add("SortKeysDescending/bf16", radix_sort<__nv_bfloat16>(keys_descending, stable_descending));
  all.add("SortPairs/f32+i8", radix_sort<float, int8_t>(pairs, stable_ascending));
  all.add("SortPairs/f32+i8/double_buffer",
          radix_sort<float, int8_t, Buffers::swapped>(pairs, stable_ascending));
  all.add("SortPairsDescending/i64+f16",
          radix_sort<int64_t, __half>(pairs_descending, stable_descending));
  all.add("SortPairsDescending/i64+f16/bits_45_to_64",
          radix_sort<int64_t, __half>(pairs_descending, {true, true, 45, 64}));
  all.add("SortPairsDescending/i64+f16/no_bits",
          radix_sort<int64_t, __half>(pairs_descending, {true, true, 9, 9}));
  all.add("SortPairs/f32+i8/single_call",
          SINCE_3_4(radix_sort<float, int8_t>(SINGLE_CALL(Cub::SortPairs), stable_ascending)));
  return all.run(argc, argv);
}
