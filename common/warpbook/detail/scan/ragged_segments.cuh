// The count, the input, the heads and the output of a ragged scan, as detail/scan/job.cuh describes
// them. The engine counts from 0, and the segments start at their first offset.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/head_bits.cuh"
#include "warpbook/detail/core/offset_search.cuh"
#include "warpbook/detail/core/offsets.cuh"
#include "warpbook/detail/scan/arrays.cuh"

namespace warpbook::detail {

template <class Offset>
struct RaggedCount {
  std::uint64_t bound;
  OffsetsView<Offset> offsets;

  [[nodiscard]] __device__ std::uint64_t read() const {
    const ItemRange items = offsets.items();
    return items.end - items.begin;
  }
};

template <class Iterator, class Offset>
struct ReadItems {
  static constexpr std::size_t value_bytes = ReadFrom<Iterator>::value_bytes;

  ReadFrom<Iterator> array;
  OffsetsView<Offset> offsets;

  template <class Total>
  __device__ __forceinline__ void load(Total* warp_tile, std::uint64_t first,
                                       unsigned count) const {
    array.load(warp_tile, offsets[0] + first, count);
  }

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    if (count > 0) array.prefetch(offsets[0] + first, count);
  }
};

template <class Iterator, class Result, class Offset>
struct WriteItems {
  WriteTo<Iterator, Result> array;
  OffsetsView<Offset> offsets;

  template <class Total, class Finish>
  __device__ __forceinline__ void store(std::uint64_t first, const Total* warp_tile, unsigned count,
                                        Finish finish) const {
    array.store(offsets[0] + first, warp_tile, count, finish);
  }
};

// A tile searches the offsets for its own, and marks them.
template <class Tiling, class Offset>
struct RaggedHeads {
  using Bits = HeadBits<Tiling::threads, Tiling::one_wave_packs * Tiling::min_tile_size>;

  // With the padding before the engine's own.
  static constexpr std::size_t shared_bytes = sizeof(Bits) + sizeof(OffsetPair) + 128;

  struct InTile {
    const Bits* heads;
    std::uint64_t segment_start;

    [[nodiscard]] __device__ unsigned bits_from(unsigned position) const {
      return heads->words[position / 32] >> position % 32;
    }

    [[nodiscard]] __device__ unsigned from(unsigned position, unsigned end) const {
      for (; position < end; position = position / 32 * 32 + 32) {
        if (const unsigned bits = bits_from(position); bits != 0) return position + __ffs(bits) - 1;
      }
      return end;
    }

    [[nodiscard]] __device__ unsigned after(unsigned head, unsigned end) const {
      return from(head + 1, end);
    }
  };

  OffsetsView<Offset> offsets;

  [[nodiscard]] __device__ __forceinline__ InTile in_tile(std::uint64_t first,
                                                          unsigned size) const {
    __shared__ Bits heads;
    __shared__ OffsetPair found;
    const OffsetSearch<Tiling::threads, 0, Offset> search(offsets, first + size / 2);
    const ItemRange items = offsets.items();
    const std::uint64_t origin = items.begin + first;
    const auto count = static_cast<unsigned>(min(items.end - origin, std::uint64_t{size}));
    heads.clear();
    const OffsetPair past = search.first_past(origin, origin + count - 1, found);

    const std::uint64_t low = past.indices[0] - 1;
    const std::uint64_t high = max(past.indices[1], past.indices[0]);
    const std::uint64_t start = max(min(offsets[low], origin), items.begin);
    if (high - low <= max_offsets_per_item * size) {
      heads.mark(offsets, low, high - low, origin, count);
    } else {
      mark_by_search(heads, low, high, origin, count);
    }
    __syncthreads();
    return {&heads, start - items.begin};
  }

 private:
  // Past this many, most are of empty segments, and reading them all would take longer than a
  // search for each item.
  static constexpr std::uint64_t max_offsets_per_item = 16;

  __device__ __forceinline__ void mark_by_search(Bits& heads, std::uint64_t low, std::uint64_t high,
                                                 std::uint64_t origin, unsigned count) const {
#pragma unroll 1
    for (unsigned position = threadIdx.x; position < count; position += Tiling::threads) {
      std::uint64_t last_within = low;
      for (std::uint64_t left = high - low; left > 1; left -= left / 2) {
        if (offsets[last_within + left / 2] <= origin + position) last_within += left / 2;
      }
      if (offsets[last_within] == origin + position) {
        atomicOr(&heads.words[position / 32], 1U << position % 32);
      }
    }
  }
};

}  // namespace warpbook::detail
