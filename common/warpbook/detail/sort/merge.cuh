// Merges all the sorted chunks of a segment at once. A key's final position is the number of keys
// that go before it, which a binary search of each other chunk finds, in shared memory. The work
// grows as the square of the chunks, but no block waits for another.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/permutation.cuh"
#include "warpbook/detail/sort/work_items.cuh"

namespace warpbook::detail::sort {

// Moves each pointer from the start of `Size` sorted keys past those that are under its bound. The
// searches go in step, since each step of one waits for a load.
template <int Size, class Word, int ItemsPerThread>
__device__ __forceinline__ void skip_keys_under(const Word* (&at)[ItemsPerThread],
                                                const Word (&bounds)[ItemsPerThread]) {
  constexpr int step = Size > 1 ? Size / 2 : 1;
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    if (at[item][step - 1] < bounds[item]) at[item] += step;
  }
  if constexpr (Size > 1) skip_keys_under<Size - step>(at, bounds);
}

// All loads before any store, which the compiler must assume could change what they read.
template <int Threads, class T, int ItemsPerThread>
__device__ __forceinline__ void scatter(const T* from, T* to, const WorkItem& work, int first,
                                        const int (&positions)[ItemsPerThread]) {
  const T* const source = from + work.start();
  T items[ItemsPerThread];
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    items[item] = source[min(first + item * Threads, work.size() - 1)];
  }
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    if (first + item * Threads < work.size()) {
      (to + work.segment_begin)[positions[item]] = items[item];
    }
  }
}

// Writes out the keys of one chunk from slot `first` on, `ItemsPerThread` for each thread.
template <class Group, int ItemsPerThread, class Order, class Value, class Key,
          class Word = typename Order::Word>
__device__ __forceinline__ void merge_slice(Word (&searched)[Group::size],
                                            const Arrays<Key, Value>& arrays, const WorkItem& work,
                                            int first, const Order& order) {
  const Key* const keys = arrays.spare.keys + work.segment_begin;
  Word ordered[ItemsPerThread];
  int positions[ItemsPerThread];
#pragma unroll
  for (int item = 0; item < ItemsPerThread; ++item) {
    positions[item] = min(first + item * Group::threads, work.size() - 1);
    ordered[item] = keys[work.offset_of(work.chunk) + positions[item]];
  }

  // The next chunk is on its way to registers while this one is searched.
  Word loaded[Group::items_per_thread];
  const auto after = [&](int chunk) { return chunk + 1 == work.chunk ? chunk + 2 : chunk + 1; };
  const auto load = [&](int chunk) {
    const Key* const from = keys + work.offset_of(chunk) + threadIdx.x;
    const int left = work.size_of(chunk) - static_cast<int>(threadIdx.x);
#pragma unroll
    for (int item = 0; item < Group::items_per_thread; ++item) {
      loaded[item] = item * Group::threads < left ? from[item * Group::threads] : order.last_key();
    }
  };
  load(after(-1));
#pragma unroll
  for (Word& bits : ordered) bits = order.ordered_bits(bits);

  for (int chunk = after(-1); work.size_of(chunk) > 0; chunk = after(chunk)) {
    __syncthreads();
#pragma unroll
    for (int item = 0; item < Group::items_per_thread; ++item) {
      searched[item * Group::threads + threadIdx.x] = order.ordered_bits(loaded[item]);
    }
    __syncthreads();
    load(after(chunk));

    const Word* at[ItemsPerThread];
    Word bounds[ItemsPerThread];
#pragma unroll
    for (int item = 0; item < ItemsPerThread; ++item) {
      at[item] = searched;
      bounds[item] =
          chunk < work.chunk ? ordered[item] + 1 : ordered[item];  // An earlier one wins ties.
    }
    skip_keys_under<Group::size>(at, bounds);
#pragma unroll
    for (int item = 0; item < ItemsPerThread; ++item) {
      const bool bound_overflowed = bounds[item] < ordered[item];
      const int passed = bound_overflowed ? Group::size : static_cast<int>(at[item] - searched);
      positions[item] += min(passed, work.size_of(chunk));  // The padding does not count.
    }
  }

  scatter<Group::threads>(arrays.spare.keys, arrays.output.keys, work, first, positions);
  if constexpr (is_value<Value>) {
    scatter<Group::threads>(arrays.spare.values, arrays.output.values, work, first, positions);
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Each block reads all the other chunks, so more items per thread mean less work in all, and fewer
// mean more blocks.
template <class Group, int ItemsPerThread, class Order, class Value, class WorkItems,
          class Key = typename Order::Key>
__global__ void __launch_bounds__(Group::threads)
    merge_chunks(Arrays<Key, Value> arrays, WorkItems work_items, Order order) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  constexpr int slice_size = Group::threads * ItemsPerThread;
  constexpr int slices = (Group::items_per_thread + ItemsPerThread - 1) / ItemsPerThread;
  const std::uint64_t count = work_items.size() * slices;
  for (std::uint64_t index = blockIdx.x; index < count; index += gridDim.x) {
    const WorkItem work = work_items[index / slices];
    const int start = index % slices * slice_size;
    if (start >= work.size()) continue;
    prefetch_items<Group::threads>(arrays.spare.values, work.start() + start,
                                   min(slice_size, work.size() - start));
    merge_slice<Group, ItemsPerThread>(dynamic_shared<typename Order::Word[Group::size]>(), arrays,
                                       work, start + threadIdx.x, order);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
