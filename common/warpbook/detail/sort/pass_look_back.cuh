// How a tile learns, within the launch, where its keys with each digit go: after those of the tiles
// before it. This is the decoupled look-back of Merrill and Garland, with a thread for each digit.
//
// A tile waits only for earlier ones. Tiles are handed out in order, to blocks that are already
// running and that work through theirs in order. So the earliest unfinished tile never has to wait,
// however few blocks fit on the GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/relaxed.cuh"

namespace warpbook::detail::sort {

// A word for each tile and digit, zeroed once for all passes. A number and its marks share the
// word, so they arrive together with no fence.
class DigitLookBack {
 public:
  // The mark tells this pass's words from those that earlier passes left.
  __device__ DigitLookBack(std::uint64_t* words, int pass)
      : words_(words), mark_(static_cast<std::uint64_t>(pass + 1) << mark_shift) {}

  __device__ void post_count(unsigned tile, int digit, int count) const {
    store_relaxed(word(tile, digit), mark_ | count);
  }

  // Where the next tile's bin starts. A segment's first tile posts only this, so no other tile
  // looks past it, or needs to know where its segment begins.
  __device__ void post_end(unsigned tile, int digit, std::uint64_t end) const {
    store_relaxed(word(tile, digit), mark_ | is_end | end);
  }

  // Adds up counts, backwards, until it meets a tile that knows its end. Then posts ours.
  [[nodiscard]] __device__ __forceinline__ std::uint64_t find_start(unsigned tile, int digit,
                                                                    int count) const {
    constexpr int window = 6;  // Loads in flight: each is a trip to L2.
    std::uint64_t total = 0;
    bool is_complete = false;
    for (int nearest = static_cast<int>(tile) - 1; !is_complete; nearest -= window) {
      std::uint64_t seen[window];
#pragma unroll
      for (int i = 0; i < window; ++i) seen[i] = read(nearest - i, digit);
#pragma unroll
      for (int i = 0; i < window && !is_complete; ++i) {
        while (seen[i] < mark_) seen[i] = read(nearest - i, digit);
        total += seen[i] % is_end;
        is_complete = (seen[i] & is_end) != 0;
      }
    }
    post_end(tile, digit, total + count);
    return total;
  }

 private:
  static constexpr int mark_shift = 57;
  static constexpr std::uint64_t is_end = std::uint64_t{1} << (mark_shift - 1);

  [[nodiscard]] __device__ std::uint64_t* word(unsigned tile, int digit) const {
    return words_ + std::uint64_t{tile} * radix + digit;
  }

  [[nodiscard]] __device__ std::uint64_t read(int tile, int digit) const {
    return tile < 0 ? 0 : load_relaxed(word(tile, digit));
  }

  std::uint64_t* words_;
  std::uint64_t mark_;
};

}  // namespace warpbook::detail::sort
