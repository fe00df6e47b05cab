// Moving values to where their keys went, for the stages that sort in shared memory. Those sort
// only keys and origins, which are the slots that the keys came from. So a value moves once.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/radix_rank/rank.cuh"
#include "warpbook/detail/sort/items.cuh"

namespace warpbook::detail::sort {

inline constexpr int no_origin = -1;

// What a value is in shared memory. One of 16 bytes goes through in two halves.
template <class Value>
using Staged = Unsigned<sizeof(Value)>;

// How far a thread's item lies from its first in the arrays, given how far it does in the slots.
struct Contiguous {
  __device__ std::ptrdiff_t operator()(int ahead) const { return ahead; }
};

// A thread's share of a permutation. Its item i is slot `first + 32 * i`, which is to get the item
// from slot origins[i]. A slot with no_origin is neither read nor written.
template <int Threads, int ItemsPerThread>
struct Permutation {
  int first;
  int items_per_thread;
  int origins[ItemsPerThread];

  template <class Use>
  __device__ __forceinline__ void for_each_slot(Use use) const {
    detail::for_each_item<ItemsPerThread>(items_per_thread, [&](int item) {
      if (origins[item] != no_origin) use(item, item * warp_threads);
    });
  }

  // Slot 0 is item `start` of the arrays, and `from` may be `to`. Going through `staging`, in
  // shared memory, keeps both the loads and the stores contiguous.
  template <class Value, class Distance = Contiguous>
  __device__ __forceinline__ void move(const Value* from, Value* to, std::uint64_t start,
                                       Staged<Value>* staging, Distance distance = {}) const {
    using Word = Staged<Value>;
    constexpr int words = bytes_of<Value> / sizeof(Word);
#pragma unroll 1
    for (int word = 0; word < words; ++word) {
      const Word* const source = reinterpret_cast<const Word*>(from + start + first) + word;
      Word* const destination = reinterpret_cast<Word*>(to + start + first) + word;
      // Unset, they would hold their registers from the kernel's start.
      Word loaded[ItemsPerThread]{};
      for_each_slot([&](int item, int ahead) { loaded[item] = source[distance(ahead) * words]; });
      sync_threads<Threads>();
      for_each_slot([&](int item, int ahead) { staging[first + ahead] = loaded[item]; });
      sync_threads<Threads>();
      for_each_slot([&](int item, int ahead) {
        destination[distance(ahead) * words] = staging[origins[item]];
      });
    }
  }

  // The same, but with no array `from`, the values are index_of(item).
  template <class Value, class IndexOf, class Distance = Contiguous>
  __device__ __forceinline__ void move_or_number(const Value* from, Value* to, std::uint64_t start,
                                                 Staged<Value>* staging, IndexOf index_of,
                                                 Distance distance = {}) const {
    if constexpr (can_be_index<Value>) {
      if (from == nullptr) {
        return for_each_slot(
            [&](int item, int ahead) { (to + start + first)[distance(ahead)] = index_of(item); });
      }
    }
    move(from, to, start, staging, distance);
  }
};

}  // namespace warpbook::detail::sort
