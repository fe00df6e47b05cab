// One kernel that calls cub::BlockReduce in three ways, all in the same storage.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <type_traits>

#include "support/block.cuh"
#include "warpbook/operators.cuh"

namespace reduce_test {

inline constexpr int items_per_thread = 3;

template <class T>
struct Results {
  T* whole;    // Of one value from each thread.
  T* partial;  // Of the first b + 1 of those, in block b.
  T* arrays;   // Of items_per_thread values from each thread.
};

// CUB has a path of its own for sums.
template <class Op, class Block, class Input, class... ValidCount>
__device__ auto reduce_with(Block block, Input& input, ValidCount... valid_count) {
  if constexpr (std::is_same_v<Op, warpbook::Sum>) {
    return block.Sum(input, valid_count...);
  } else {
    return block.Reduce(input, Op{}, valid_count...);
  }
}

// Block b reads from values[b] on. The threads past a partial tile hold real values, which would
// change the result.
template <class T, class Op, cub::BlockReduceAlgorithm Algorithm, int X, int Y, int Z>
__global__ void __launch_bounds__(X * Y * Z)
    reduce_three_ways(const T* values, Results<T> results) {
  using Block = cub::BlockReduce<T, X, Algorithm, Y, Z>;
  __shared__ typename Block::TempStorage storage;
  support::poison_storage(storage);
  const int thread = support::linear_thread();

  const T* const tile = values + blockIdx.x;
  T own = tile[thread];
  const T whole = reduce_with<Op>(Block(storage), own);
  __syncthreads();
  const T partial = reduce_with<Op>(Block(storage), own, static_cast<int>(blockIdx.x) + 1);
  __syncthreads();
  T items[items_per_thread];
  for (int i = 0; i < items_per_thread; ++i) items[i] = tile[thread * items_per_thread + i];
  const T arrays = reduce_with<Op>(Block(storage), items);

  if (thread != 0) return;
  results.whole[blockIdx.x] = whole;
  results.partial[blockIdx.x] = partial;
  results.arrays[blockIdx.x] = arrays;
}

}  // namespace reduce_test
