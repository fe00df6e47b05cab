// Moving values to where their keys went, for the stages that sort in shared memory. Those sort
// only keys and origins, which are the slots that the keys came from. So a value moves once.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/radix_rank.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail::sorting {

inline constexpr int no_origin = -1;

// What a value is in shared memory. One of 16 bytes goes through in two halves.
template <class Value>
using Staged = Unsigned<sizeof(Value)>;

// A thread's share of a permutation. Its row r is slot `first + 32 * r`, which is to get the item
// from slot origins[r]. A slot with no_origin is neither read nor written.
template <int Threads, int Rows>
struct Permutation {
  int first;
  int rows;
  int origins[Rows];

  template <class Use>
  __device__ __forceinline__ void for_each_slot(Use use) const {
    detail::for_each_row<Rows>(rows, [&](int row) {
      if (origins[row] != no_origin) use(row, row * warp_threads);
    });
  }

  // Slot 0 is item `start` of the arrays, and `from` may be `to`. Going through `staging`, in
  // shared memory, keeps both the loads and the stores contiguous.
  template <class Value>
  __device__ __forceinline__ void move(const Value* from, Value* to, std::uint64_t start,
                                       Staged<Value>* staging) const {
    using Part = Staged<Value>;
    constexpr int parts = bytes_of<Value> / sizeof(Part);
#pragma unroll 1
    for (int part = 0; part < parts; ++part) {
      const Part* const source = reinterpret_cast<const Part*>(from + start + first) + part;
      Part* const destination = reinterpret_cast<Part*>(to + start + first) + part;
      Part loaded[Rows]{};  // Unset, they would hold their registers from the kernel's start.
      for_each_slot([&](int row, std::ptrdiff_t ahead) { loaded[row] = source[ahead * parts]; });
      sync_threads<Threads>();
      for_each_slot([&](int row, int ahead) { staging[first + ahead] = loaded[row]; });
      sync_threads<Threads>();
      for_each_slot([&](int row, std::ptrdiff_t ahead) {
        destination[ahead * parts] = staging[origins[row]];
      });
    }
  }

  // The same, but with no array `from`, the values are index_of(row).
  template <class Value, class IndexOf>
  __device__ __forceinline__ void move_or_number(const Value* from, Value* to, std::uint64_t start,
                                                 Staged<Value>* staging, IndexOf index_of) const {
    if constexpr (can_be_index<Value>) {
      if (from == nullptr) {
        return for_each_slot(
            [&](int row, int ahead) { (to + start + first)[ahead] = index_of(row); });
      }
    }
    move(from, to, start, staging);
  }
};

// Starts `count` items on their way to L2, so that a later load does not wait for DRAM.
template <int Threads, class T>
__device__ __forceinline__ void prefetch_items(const T* array, std::uint64_t start, int count) {
  if (!is_value<T> || array == nullptr) return;
  constexpr int step = 64;
  const char* const bytes = reinterpret_cast<const char*>(array + start);
#pragma unroll 1
  for (int i = threadIdx.x % Threads * step; i < count * bytes_of<T>; i += Threads * step) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(bytes + i)));
  }
}

}  // namespace warpbook::detail::sorting
