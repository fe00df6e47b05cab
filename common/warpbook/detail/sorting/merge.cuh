// Merges all the sorted chunks of a segment at once. A key's final position is the number of keys
// that go before it, which a binary search of each other chunk finds, in shared memory. The work
// grows as the square of the chunks, but no block waits for another.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/pieces.cuh"
#include "warpbook/detail/sorting/values.cuh"

namespace warpbook::detail::sorting {

// Moves each pointer from the start of `Size` sorted fields past those that are under its bound.
// The searches go in step, since each step of one waits for a load.
template <int Size, class Word, int Rows>
__device__ __forceinline__ void pass_fields_under(const Word* (&at)[Rows],
                                                  const Word (&bounds)[Rows]) {
  constexpr int step = Size > 1 ? Size / 2 : 1;
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (at[row][step - 1] < bounds[row]) at[row] += step;
  }
  if constexpr (Size > 1) pass_fields_under<Size - step>(at, bounds);
}

// All loads before any store, which the compiler must assume could change what they read.
template <int Threads, class T, int Rows>
__device__ __forceinline__ void scatter(const T* from, T* to, const Piece& piece, int first,
                                        const int (&positions)[Rows]) {
  const T* const source = from + piece.start();
  T items[Rows];
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    items[row] = source[min(first + row * Threads, piece.size() - 1)];
  }
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    if (first + row * Threads < piece.size()) {
      (to + piece.segment_begin)[positions[row]] = items[row];
    }
  }
}

// Places the keys of one chunk from slot `first` on, `Rows` for each thread.
template <class Team, int Rows, class Order, class Value, class Key,
          class Word = typename Order::Word>
__device__ __forceinline__ void merge_slice(Word (&searched)[Team::size],
                                            const Arrays<Key, Value>& arrays, const Piece& piece,
                                            int first, const Order& order) {
  const Key* const keys = arrays.spare.keys + piece.segment_begin;
  Word fields[Rows];
  int positions[Rows];
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    positions[row] = min(first + row * Team::threads, piece.size() - 1);
    fields[row] = keys[piece.offset_of(piece.chunk) + positions[row]];
  }

  // The next chunk is on its way to registers while this one is searched.
  Word loaded[Team::rows];
  const auto after = [&](int chunk) { return chunk + 1 == piece.chunk ? chunk + 2 : chunk + 1; };
  const auto load = [&](int chunk) {
    const Key* const from = keys + piece.offset_of(chunk) + threadIdx.x;
    const int left = piece.size_of(chunk) - static_cast<int>(threadIdx.x);
#pragma unroll
    for (int row = 0; row < Team::rows; ++row) {
      loaded[row] = row * Team::threads < left ? from[row * Team::threads] : order.last_key();
    }
  };
  load(after(-1));
#pragma unroll
  for (Word& field : fields) field = order.field(field);

  for (int chunk = after(-1); piece.size_of(chunk) > 0; chunk = after(chunk)) {
    __syncthreads();
#pragma unroll
    for (int row = 0; row < Team::rows; ++row) {
      searched[row * Team::threads + threadIdx.x] = order.field(loaded[row]);
    }
    __syncthreads();
    load(after(chunk));

    const Word* at[Rows];
    Word bounds[Rows];
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      at[row] = searched;
      bounds[row] =
          chunk < piece.chunk ? fields[row] + 1 : fields[row];  // An earlier one wins ties.
    }
    pass_fields_under<Team::size>(at, bounds);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const bool bound_overflowed = bounds[row] < fields[row];
      const int passed = bound_overflowed ? Team::size : static_cast<int>(at[row] - searched);
      positions[row] += min(passed, piece.size_of(chunk));  // The padding does not count.
    }
  }

  sorting::scatter<Team::threads>(arrays.spare.keys, arrays.output.keys, piece, first, positions);
  if constexpr (is_value<Value>) {
    sorting::scatter<Team::threads>(arrays.spare.values, arrays.output.values, piece, first,
                                    positions);
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Each block reads all the other chunks, so more Rows do less work in all, and fewer use more
// blocks.
template <class Team, int Rows, class Order, class Value, class Pieces,
          class Key = typename Order::Key>
__global__ void __launch_bounds__(Team::threads)
    merge_chunks(Arrays<Key, Value> arrays, Pieces pieces, Order order) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  constexpr int slice_size = Team::threads * Rows;
  constexpr int slices = (Team::rows + Rows - 1) / Rows;
  const std::uint64_t count = pieces.size() * slices;
  for (std::uint64_t work = blockIdx.x; work < count; work += gridDim.x) {
    const Piece piece = pieces[work / slices];
    const int start = work % slices * slice_size;
    if (start >= piece.size()) continue;
    sorting::prefetch_items<Team::threads>(arrays.spare.values, piece.start() + start,
                                           min(slice_size, piece.size() - start));
    sorting::merge_slice<Team, Rows>(dynamic_shared<typename Order::Word[Team::size]>(), arrays,
                                     piece, start + threadIdx.x, order);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sorting
