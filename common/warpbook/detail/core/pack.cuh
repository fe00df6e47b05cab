// The values that one 16-byte access moves, and where an array's whole packs lie.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"

namespace warpbook::detail {

inline constexpr unsigned pack_bytes = sizeof(uint4);

// A type that does not divide 16 bytes goes singly.
template <class T>
inline constexpr bool is_packable = pack_bytes % sizeof(T) == 0;
template <class T>
inline constexpr unsigned pack_size = is_packable<T> ? pack_bytes / sizeof(T) : 1;

// Whether every such array reaches a 16-byte boundary after a whole number of values.
template <class Iterator, class T = ValueOf<Iterator>>
inline constexpr bool has_boundaries =
    std::is_pointer_v<Iterator> && is_packable<T> && alignof(T) == sizeof(T);

template <class T, unsigned Size = pack_size<T>>
struct alignas(is_packable<T> ? Size * sizeof(T) : alignof(T)) Pack {
  static constexpr unsigned size = Size;
  T values[Size];
};

// The greatest odd number of packs that fits in so many bytes, or else 1. Threads that each hold an
// odd number start in different banks of shared memory.
template <class T>
constexpr unsigned odd_packs_in(std::size_t bytes) {
  return (std::max<unsigned>(bytes / sizeof(Pack<T>), 1) - 1) | 1U;
}

__host__ __device__ inline unsigned bytes_past_boundary(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) % pack_bytes;
}

// An array is `head` values before its first boundary, then whole packs up to `tail`, and the rest.
template <class Index>
struct PackedRange {
  Index head;
  Index tail;
};

template <class T, class Index>
__device__ __forceinline__ PackedRange<Index> packed_range(const T* start, Index count) {
  const Index head =
      min(count, Index{-bytes_past_boundary(start) % pack_bytes / unsigned{sizeof(T)}});
  return {head, count - (count - head) % pack_size<T>};
}

template <class To, class From>
__device__ __forceinline__ To same_bits(const From& from) {
  static_assert(sizeof(To) <= sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

template <std::size_t Bytes>
using Unsigned =
    std::conditional_t<Bytes <= 2, std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>,
                       std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>;

// A pack's bits, in which it waits to be used. As values, each byte would take a register.
template <std::size_t Bytes>
using PackBits =
    std::conditional_t<Bytes == 16, uint4, std::conditional_t<Bytes == 8, uint2, Unsigned<Bytes>>>;

// Loads Size values from global memory that the kernel does not write, for same_bits<Pack<T, Size>>
// to unwrap. Aligned promises a pointer to a boundary.
template <bool Aligned, unsigned Size, class Iterator>
__device__ __forceinline__ auto load_pack(Iterator first) {
  if constexpr (Aligned) {
    return __ldg(reinterpret_cast<const uint4*>(first));
  } else {
    Pack<ValueOf<Iterator>, Size> pack;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) pack.values[i] = detail::value_at(first, i);
    return pack;
  }
}

// Size values that lie across two aligned packs, from `shift` bytes into the first. It reads both
// whole, and shifts in registers.
template <unsigned Size, class T, class Loaded = PackBits<Size * sizeof(T)>>
__device__ __forceinline__ Loaded load_shifted(const T* first, unsigned shift) {
  const auto* const pair =
      reinterpret_cast<const Loaded*>(reinterpret_cast<const char*>(first) - shift);
  constexpr unsigned count = (sizeof(Loaded) + 3) / 4;
  const Loaded both[2] = {pair[0], pair[1]};
  unsigned words[2 * count]{};
  memcpy(words, both, sizeof(both));
#pragma unroll
  for (unsigned step = count / 2; step * sizeof(unsigned) >= sizeof(T); step /= 2) {
#pragma unroll
    for (unsigned i = 0; i < count + step; ++i) {
      words[i] = (shift / 4 & step) != 0 ? words[i + step] : words[i];
    }
  }
  if constexpr (sizeof(T) < 4) {
#pragma unroll
    for (unsigned i = 0; i < count; ++i) {
      words[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
    }
  }
  return detail::same_bits<Loaded>(words);
}

}  // namespace warpbook::detail
