// The work of the thread groups: whole segments, or the chunks of one that is too long for its
// thread group.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/any_offsets.cuh"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/sort/items.cuh"

namespace warpbook::detail::sort {

// A segment's chunks are of one size, but for the last.
struct WorkItem {
  std::uint64_t segment_begin;
  int segment_length;
  int chunks;
  int chunk_size;
  int chunk;

  [[nodiscard]] __device__ int offset_of(int which) const { return which * chunk_size; }
  [[nodiscard]] __device__ int size_of(int which) const {
    return min(chunk_size, segment_length - offset_of(which));
  }
  [[nodiscard]] __device__ std::uint64_t start() const { return segment_begin + offset_of(chunk); }
  [[nodiscard]] __device__ int size() const { return size_of(chunk); }
};

// The chunks of one array. With a count on the device, the last ones may have no items. None has
// any if the count is more than they can hold.
struct ArrayChunks {
  AnyCount count;
  int max_chunks;
  int chunk_size;

  [[nodiscard]] __device__ std::uint64_t size() const { return max_chunks; }

  [[nodiscard]] __device__ WorkItem operator[](std::uint64_t index) const {
    const std::uint64_t length = count.read();
    const bool fits = length <= static_cast<unsigned>(max_chunks * chunk_size);
    return {0, fits ? static_cast<int>(length) : 0, max_chunks, chunk_size,
            static_cast<int>(index)};
  }
};

// Written by one kernel and read by later ones.
struct WorkList {
  std::uint64_t* entries;  // From the top: 40 bits of begin, 17 of length and 7 of chunk.
  unsigned long long* added;
  std::uint64_t capacity;  // Only bad offsets can ask for more.
  unsigned tile_size;

  [[nodiscard]] __device__ unsigned chunks_of(unsigned length) const {
    return length <= tile_size ? min(length, 1U) : (length + tile_size - 1) / tile_size;
  }

  // A whole warp calls it, each lane with a segment or a length of 0.
  __device__ __forceinline__ void add(std::uint64_t begin, unsigned length) const {
    if (!__any_sync(whole_warp, length != 0)) return;
    const unsigned chunks = chunks_of(length);
    const unsigned up_to_mine = sum_up_to_lane<warp_threads>(chunks, own_lane());
    std::uint64_t first = 0;
    if (own_lane() == warp_threads - 1) first = atomicAdd(added, up_to_mine);
    first = from_lane(first, warp_threads - 1) + up_to_mine - chunks;
#pragma unroll 1
    for (unsigned chunk = 0; chunk < chunks && first + chunk < capacity; ++chunk) {
      entries[first + chunk] = begin << 24U | length << 7U | chunk;
    }
  }

  [[nodiscard]] __device__ std::uint64_t size() const {
    return min(std::uint64_t{*added}, capacity);
  }

  [[nodiscard]] __device__ WorkItem operator[](std::uint64_t index) const {
    const std::uint64_t entry = entries[index];
    const unsigned length = entry % (1U << 24U) >> 7U;
    const unsigned chunks = chunks_of(length);
    const unsigned chunk_size = chunks == 1 ? length : (length + chunks - 1) / chunks;
    return {entry >> 24U, static_cast<int>(length), static_cast<int>(chunks),
            static_cast<int>(chunk_size), static_cast<int>(entry % (1U << 7U))};
  }
};

// The work of one launch of the tile sort. With no list, it looks at every segment, and takes those
// whose lengths are in its range. That spares the launches that make a list.
struct TileWork {
  WorkList list;
  AnyOffsets offsets;
  unsigned too_short;
  unsigned longest;
  bool needs_previous_kernel;

  [[nodiscard]] __device__ std::uint64_t size() const {
    return list.entries != nullptr ? list.size() : offsets.segments();
  }

  // Of size 0, for a segment that is out of range.
  [[nodiscard]] __device__ WorkItem operator[](std::uint64_t index) const {
    if (list.entries != nullptr) return list[index];
    const auto [begin, end] = offsets.between(index, index + 1);
    const std::uint64_t length = end - begin;
    const int size = length > too_short && length <= longest ? static_cast<int>(length) : 0;
    return {begin, size, 1, size, 0};
  }
};

}  // namespace warpbook::detail::sort
