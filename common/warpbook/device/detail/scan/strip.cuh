// Moves a warp's consecutive values between global and shared memory, in coalesced accesses.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/block/detail/warp.cuh"
#include "warpbook/device/detail/scan/job.cuh"

namespace warpbook::detail {

// How many of `count` values at `global` can be moved in whole 16-byte packs.
template <class T>
__device__ unsigned count_in_packs(const T* global, unsigned count) {
  const bool can = sizeof(ScanPack<T>) == 16 && reinterpret_cast<std::uintptr_t>(global) % 16 == 0;
  return can ? count - count % ScanPack<T>::size : 0;
}

// Starts to copy the values from `first` up to `end`, in units of `Size` of them. From sm_80 on
// they pass through no register, so all are in flight at once.
template <unsigned Size, class T>
__device__ __forceinline__ void start_copy(T* shared, const T* global, unsigned first,
                                           unsigned end) {
#pragma unroll 1
  for (unsigned i = first + threadIdx.x % warp_threads * Size; i < end; i += warp_threads * Size) {
    __pipeline_memcpy_async(shared + i, global + i, Size * sizeof(T));
  }
}

__device__ inline void finish_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
}

// Converts the values from `first` up to `end`. They may lie in the last bytes of their own
// results, which then never overtake them.
template <class T, class Result>
__device__ __forceinline__ void convert(Result* results, const T* values, unsigned first,
                                        unsigned end) {
  constexpr unsigned in_flight = sizeof(T) <= 8 ? 6 : 1;
#pragma unroll 1
  for (; first < end; first += in_flight * warp_threads) {
    const unsigned mine = first + threadIdx.x % warp_threads;
    T loaded[in_flight]{};
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      const unsigned place = mine + i * warp_threads;
      if (place < end) loaded[i] = values[place];
    }
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < in_flight; ++i) {
      const unsigned place = mine + i * warp_threads;
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number here.
      if (place < end) results[place] = static_cast<Result>(loaded[i]);
    }
  }
}

// Any lane may read `shared` after it returns.
template <class T, class Result>
__device__ __forceinline__ void load_strip(Result* shared, const T* global, unsigned count) {
  unsigned done = 0;
  if constexpr (sizeof(ScanPack<T>) == 16 && sizeof(Result) % sizeof(T) == 0) {
    done = count_in_packs(global, count);
    T* const copies = reinterpret_cast<T*>(shared + done) - done;
    start_copy<ScanPack<T>::size>(copies, global, 0, done);
    if constexpr (std::is_same_v<T, Result> && alignof(T) == sizeof(T) && sizeof(T) >= 4) {
      start_copy<1>(shared, global, done, count);
      done = count;
    }
    finish_copies();
    if constexpr (!std::is_same_v<T, Result>) convert(shared, copies, 0, done);
  }
  convert(shared, global, done, count);
  __syncwarp();
}

// Stores finish(i, shared[i]) for each i.
template <class T, class Finish>
__device__ __forceinline__ void store_strip(T* global, const T* shared, unsigned count,
                                            Finish finish) {
  constexpr unsigned size = ScanPack<T>::size;
  const unsigned lane = threadIdx.x % warp_threads;
  const unsigned packed = count_in_packs(global, count);
#pragma unroll 3
  for (unsigned first = lane * size; first < packed; first += warp_threads * size) {
    ScanPack<T> pack = *reinterpret_cast<const ScanPack<T>*>(shared + first);
#pragma unroll
    for (unsigned i = 0; i < size; ++i) pack.values[i] = finish(first + i, pack.values[i]);
    *reinterpret_cast<ScanPack<T>*>(global + first) = pack;
  }

  // The lanes line up with the address, since L2 first fetches a sector that is written in part.
  const unsigned skew =
      reinterpret_cast<std::uintptr_t>(global + packed) / sizeof(T) % warp_threads;
#pragma unroll 4
  for (unsigned shifted = packed + lane; shifted < count + skew; shifted += warp_threads) {
    const unsigned i = shifted - skew;
    if (shifted >= packed + skew) global[i] = finish(i, shared[i]);
  }
}

}  // namespace warpbook::detail
