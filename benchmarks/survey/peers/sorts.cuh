// CUB's sorts. They take long to compile, so they are in files that include nothing of warpbook's.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "../../cub_call.cuh"

namespace survey {

// With null values, the keys are sorted alone.
template <class Key>
struct SortArrays {
  const Key* keys;
  Key* sorted_keys;
  const std::uint32_t* values;
  std::uint32_t* sorted_values;
  int count;
  cudaStream_t stream;
};

struct SortBits {
  int begin;
  int end;
  bool is_descending = false;
};

template <class Key>
bench::CubCall::Call cub_radix_sort(const SortArrays<Key>& arrays, SortBits bits);

// These two sort in ascending order.

template <class Key, bool HasValues>
bench::CubCall::Call cub_segmented_radix_sort(const SortArrays<Key>& arrays, const int* offsets,
                                              int segments);

// It does less than ours: it is unstable, and cannot sort NaNs.
template <class Key, bool HasValues>
bench::CubCall::Call cub_segmented_sort(const SortArrays<Key>& arrays, const int* offsets,
                                        int segments);

}  // namespace survey
