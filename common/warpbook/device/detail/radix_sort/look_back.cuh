// How a tile learns, within the launch, how many keys with each digit the tiles before it hold.
// This is the decoupled look-back of Merrill and Garland, with a thread for each digit.
//
// A tile waits only for earlier ones. Tiles are handed out in order, to blocks that are already
// running and that work through theirs in order. So the earliest unfinished tile never has to wait,
// however few blocks fit on the GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/atomic>

#include "warpbook/detail/key_order.cuh"

namespace warpbook::detail::radix_sort {

// A word for each tile and digit, zeroed once for the whole sort. A count and its marks share the
// word, so they arrive together with no fence.
class LookBack {
 public:
  // `launch`, from 1 to 127, tells this pass's words from those that earlier passes left.
  LookBack(std::uint64_t* words, int launch)
      : words_(words), mark_(static_cast<std::uint64_t>(launch) << mark_shift) {}

  __device__ void post_count(unsigned tile, int digit, int count) const {
    word(tile, digit).store(mark_ | count, cuda::memory_order_relaxed);
  }

  // Adds up counts, backwards, until it meets a tile that knows its running total. Then posts ours.
  [[nodiscard]] __device__ std::uint64_t count_before(unsigned tile, int digit, int count) const {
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
        total += seen[i] % is_running_total;
        is_complete = (seen[i] & is_running_total) != 0;
      }
    }
    word(tile, digit).store(mark_ | is_running_total | (total + count), cuda::memory_order_relaxed);
    return total;
  }

 private:
  using Word = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>;
  static constexpr int mark_shift = 57;
  static constexpr std::uint64_t is_running_total = std::uint64_t{1} << (mark_shift - 1);

  [[nodiscard]] __device__ Word word(unsigned tile, int digit) const {
    return Word(words_[std::uint64_t{tile} * digits + digit]);
  }

  [[nodiscard]] __device__ std::uint64_t read(int tile, int digit) const {
    return tile < 0 ? mark_ | is_running_total : word(tile, digit).load(cuda::memory_order_relaxed);
  }

  std::uint64_t* words_;
  std::uint64_t mark_;
};

}  // namespace warpbook::detail::radix_sort
