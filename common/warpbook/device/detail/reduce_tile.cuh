// One block's work in a reduction: read a tile with 16-byte loads, and combine its threads.
#pragma once

#include <cstddef>
#include <cstring>
#include <cub/block/block_reduce.cuh>
#include <cuda/std/type_traits>

#include "warpbook/operators.cuh"

namespace warpbook::detail {

// The values that one 16-byte load fetches. A type that does not divide 16 bytes goes singly.
template <class T>
struct Pack {
  static constexpr std::size_t load_bytes = sizeof(uint4);
  static constexpr bool is_vector = load_bytes % sizeof(T) == 0;
  static constexpr unsigned size = is_vector ? load_bytes / sizeof(T) : 1;
  T values[size];
};

template <class T, int Threads, int Loads>
inline constexpr unsigned tile_size = Pack<T>::size * Threads * Loads;

// An unaligned input is cut into the same packs, so its floats are added in the same order.
template <bool Aligned, class T>
__device__ Pack<T> load_pack(const T* first) {
  Pack<T> pack;
  if constexpr (Aligned && Pack<T>::is_vector) {
    const uint4 bits = __ldg(reinterpret_cast<const uint4*>(first));
    memcpy(static_cast<void*>(&pack), &bits, sizeof(pack));
  } else {
#pragma unroll
    for (unsigned i = 0; i < Pack<T>::size; ++i) pack.values[i] = first[i];
  }
  return pack;
}

// This thread's share of a tile of `count` values, at most tile_size. Packs are striped over the
// threads, so that each load of a warp reads 512 adjacent bytes.
template <int Threads, int Loads, bool Aligned, class T, class Result, class Op>
__device__ __forceinline__ Result reduce_share_of_tile(const T* tile, unsigned count, Op op,
                                                       Result identity) {
  constexpr unsigned pack_size = Pack<T>::size;
  const unsigned packs = count / pack_size;
  const T* const first = tile + std::size_t{threadIdx.x} * pack_size;

  // Every load is issued before the first is used, so that their latencies overlap.
  Pack<T> loaded[Loads]{};
#pragma unroll
  for (unsigned i = 0; i < Loads; ++i) {
    if (threadIdx.x + i * Threads < packs) {
      loaded[i] = load_pack<Aligned>(first + std::size_t{i} * Threads * pack_size);
    }
  }
  const unsigned leftover = packs * pack_size + threadIdx.x;  // Too few to fill a last pack.
  Result total = leftover < count ? static_cast<Result>(tile[leftover]) : identity;

#pragma unroll
  for (unsigned i = 0; i < Loads; ++i) {
    if (threadIdx.x + i * Threads >= packs) continue;
    auto pack_total = static_cast<Result>(loaded[i].values[0]);
#pragma unroll
    for (unsigned j = 1; j < pack_size; ++j) {
      pack_total = op(pack_total, static_cast<Result>(loaded[i].values[j]));
    }
    total = op(total, pack_total);
  }
  return total;
}

// Only thread 0 receives the result. Two calls need a barrier between them.
// Inlined by force, like the function above: under -G -rdc it would outgrow the kernel's registers.
template <int Threads, class Result, class Op>
__device__ __forceinline__ Result reduce_across_block(const Result& value, Op op) {
  if constexpr (cuda::std::is_same_v<Op, Sum> && cuda::std::is_arithmetic_v<Result>) {
    // Told that it is a sum, CUB adds a warp's 32-bit integers in one instruction from sm_80 on.
    using BlockReduce = cub::BlockReduce<SumType<Result>, Threads>;
    __shared__ typename BlockReduce::TempStorage storage;
    return static_cast<Result>(BlockReduce(storage).Sum(static_cast<SumType<Result>>(value)));
  } else {
    using BlockReduce = cub::BlockReduce<Result, Threads>;
    __shared__ typename BlockReduce::TempStorage storage;
    return BlockReduce(storage).Reduce(value, op);
  }
}

}  // namespace warpbook::detail
