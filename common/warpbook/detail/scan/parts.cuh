// The input, the heads and the output of a plain scan. job.cuh says what each must do.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/strip_load.cuh"
#include "warpbook/detail/strip_store.cuh"

namespace warpbook::detail {

template <class Iterator>
struct ReadFrom {
  static constexpr std::size_t value_bytes = sizeof(ValueOf<Iterator>);

  Iterator values;

  template <class Total>
  __device__ __forceinline__ void load(Total* strip, std::uint64_t first, unsigned count) const {
    detail::load_strip(strip, detail::advanced(values, first), count);
  }

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(values, first), count);
  }
};

// They need no flags, since the heads follow from the index. A whole array is one segment.
struct EqualSegments {
  std::uint64_t length;

  struct InTile {
    std::uint64_t segment_start;
    unsigned first_head;
    unsigned period;

    [[nodiscard]] __device__ unsigned from(unsigned place, unsigned /*end*/) const {
      if (place <= first_head) return first_head;
      if (place <= first_head + period) return first_head + period;  // Spares the division.
      return place + period - 1 - (place - first_head - 1) % period;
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

template <class Iterator, class Result>
struct WriteTo {
  Iterator results;

  template <class Total, class Finish>
  __device__ __forceinline__ void store(std::uint64_t first, const Total* strip, unsigned count,
                                        Finish finish) const {
    detail::store_strip<Result>(detail::advanced(results, first), strip, count, finish);
  }
};

}  // namespace warpbook::detail
