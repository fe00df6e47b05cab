// cub::WarpMergeSort and cub::BlockRadixSort give the stable order of each tile.

#include <cuda_fp16.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <string>

#include "support/block.cuh"
#include "support/operators.h"
#include "support/sorted.h"
#include "support/trials.h"
#include "support/values.h"

using namespace support;

// A block holds two logical warps. Warp w sorts the first w + 1 items of its tile.
template <class Key, int Lanes, int Items>
__global__ void sort_in_warps(Key* keys, int* values, Key after_every_key) {
  using Sort = cub::WarpMergeSort<Key, Items, Lanes, int>;
  __shared__ typename Sort::TempStorage storage[2];
  poison_storage(storage);
  const int warp = 2 * blockIdx.x + threadIdx.x / Lanes;
  const int in_tile = threadIdx.x % Lanes * Items;
  const int first = warp * Lanes * Items + in_tile;
  const int valid = warp + 1;
  Key own_keys[Items];
  int own_values[Items];
  for (int i = 0; i < Items; ++i) {
    own_keys[i] = keys[first + i];
    own_values[i] = values[first + i];
  }
  Sort sort(storage[threadIdx.x / Lanes]);
  if (valid == Lanes * Items) {
    sort.StableSort(own_keys, own_values, Less{});
#if CUB_VERSION >= 300600
  } else if (warp % 3 == 0) {  // This form needs no key that sorts last.
    sort.StableSort(own_keys, own_values, Less{}, valid);
#endif
  } else {
    sort.StableSort(own_keys, own_values, Less{}, valid, after_every_key);
  }
  for (int i = 0; i < Items && in_tile + i < valid; ++i) {
    keys[first + i] = own_keys[i];
    values[first + i] = own_values[i];
  }
}

template <class Key, int Threads, int Items, int Bits, bool IsDescending, bool ToStriped>
__global__ void sort_in_blocks(Key* keys, int* values, int begin_bit, int end_bit) {
  using Sort = cub::BlockRadixSort<Key, Threads, Items, int, Bits>;
  __shared__ typename Sort::TempStorage storage;
  poison_storage(storage);
  const int tile = blockIdx.x * Threads * Items;
  keys += tile;
  values += tile;
  Key own_keys[Items];
  int own_values[Items];
  for (int i = 0; i < Items; ++i) {
    own_keys[i] = keys[threadIdx.x * Items + i];
    own_values[i] = values[threadIdx.x * Items + i];
  }
  Sort sort(storage);
  if constexpr (IsDescending && ToStriped) {
    sort.SortDescendingBlockedToStriped(own_keys, own_values, begin_bit, end_bit);
  } else if constexpr (IsDescending) {
    sort.SortDescending(own_keys, own_values, begin_bit, end_bit);
  } else if constexpr (ToStriped) {
    sort.SortBlockedToStriped(own_keys, own_values, begin_bit, end_bit);
  } else {
    sort.Sort(own_keys, own_values, begin_bit, end_bit);
  }
  for (int i = 0; i < Items; ++i) {
    const int place = ToStriped ? i * Threads + threadIdx.x : threadIdx.x * Items + i;
    keys[place] = own_keys[i];
    values[place] = own_values[i];
  }
}

template <class Key, class Sort>
void check_sort(Trial& trial, const std::vector<Key>& keys, Order order, const Sort& launch) {
  const auto values = indices(trial.count);
  Key* const sorted = trial.in_place(keys);
  int* const moved = trial.in_place(values);
  launch(sorted, moved);
  expect_sorted(trial, order, {{keys, sorted}, {values, moved}});
}

template <class Key, int Lanes, int Items>
void add_warp_sort(Trials& all, const std::string& name, Key after_every_key) {
  constexpr int size = Lanes * Items;
  Setup setup = Setup::segmented(std::vector<int>(size, size), 0);
  for (int w = 0; w < size; ++w) setup.segments.ends[w] = w * size + w + 1;
  all.add_case("warp/" + name, {setup}, [=](Trial& trial) {
    auto keys = ordered_values<Key>(trial);
    std::replace(keys.begin(), keys.end(), after_every_key, Key{});
    check_sort(trial, keys, stable_ascending, [&](Key* sorted, int* moved) {
      sort_in_warps<Key, Lanes, Items><<<size / 2, 2 * Lanes>>>(sorted, moved, after_every_key);
    });
  });
}

template <class Key, int Threads, int Items, int Bits, bool IsDescending, bool ToStriped>
void add_block_sort(Trials& all, const std::string& name, int begin_bit = 0,
                    int end_bit = 8 * sizeof(Key)) {
  constexpr int blocks = 9;
  const Setup setup = Setup::segmented(std::vector<int>(blocks, Threads * Items), 0);
  all.add_case("block/" + name, {setup}, [=](Trial& trial) {
    const Order order{true, IsDescending, begin_bit, end_bit};
    check_sort(trial, any_values<Key>(trial), order, [&](Key* sorted, int* moved) {
      sort_in_blocks<Key, Threads, Items, Bits, IsDescending, ToStriped>
          <<<blocks, Threads>>>(sorted, moved, begin_bit, end_bit);
    });
  });
}

int main(int argc, char** argv) {
  Trials all(
      "Checks cub::WarpMergeSort and cub::BlockRadixSort against a stable sort on the host.");
  add_warp_sort<float, 32, 3>(all, "f32/32x3", HUGE_VALF);
  add_warp_sort<std::int8_t, 8, 4>(all, "i8/8x4", INT8_MAX);
  add_warp_sort<Keyed, 2, 7>(all, "struct/2x7", {INT32_MAX, 0, 0});
  add_block_sort<float, 128, 5, 4, false, false>(all, "f32/128x5");
  add_block_sort<__half, 64, 8, 5, true, true>(all, "f16/64x8/descending/striped");
  add_block_sort<std::int8_t, 33, 1, 3, true, false>(all, "i8/33x1/descending");
  add_block_sort<std::int64_t, 256, 2, 6, false, true>(all, "i64/256x2/striped/bits_50_to_64", 50,
                                                       64);
  return all.run(argc, argv);
}
