// The heads of equal rows, as job.cuh describes them.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail {

// They need no flags, since the heads follow from the index. A whole array is one segment.
struct EqualRowHeads {
  std::uint64_t length;

  struct InTile {
    std::uint64_t segment_start;
    unsigned first_head;
    unsigned period;

    [[nodiscard]] __device__ unsigned from(unsigned position, unsigned /*end*/) const {
      if (position <= first_head) return first_head;
      if (position <= first_head + period) return first_head + period;  // Spares the division.
      return position + period - 1 - (position - first_head - 1) % period;
    }

    [[nodiscard]] __device__ unsigned after(unsigned head, unsigned /*end*/) const {
      return head + period;
    }
  };

  [[nodiscard]] __device__ InTile in_tile(std::uint64_t first, std::uint64_t size) const {
    // Dividing in 64 bits is slow, and a whole array has no need of it.
    const std::uint64_t start = first < length ? 0 : first - first % length;
    const std::uint64_t to_head = start == first ? 0 : start + length - first;
    return {start, static_cast<unsigned>(min(to_head, size)),
            static_cast<unsigned>(min(length, size))};
  }
};

}  // namespace warpbook::detail
