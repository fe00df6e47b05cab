// The input, the heads and the output of one array's scan. job.cuh says what each must do.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/core/warp_tile_store.cuh"

namespace warpbook::detail {

template <class Iterator>
struct ReadFrom {
  static constexpr std::size_t value_bytes = sizeof(ValueOf<Iterator>);

  Iterator values;

  template <class Total>
  __device__ __forceinline__ void load(Total* warp_tile, std::uint64_t first,
                                       unsigned count) const {
    detail::load_warp_tile(warp_tile, detail::advanced(values, first), count);
  }

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(values, first), count);
  }
};

struct OneHead {
  struct InTile {
    static constexpr std::uint64_t segment_start = 0;
    bool is_first;

    [[nodiscard]] __device__ unsigned from(unsigned position, unsigned end) const {
      return is_first && position == 0 ? 0 : end;
    }
    [[nodiscard]] __device__ static unsigned after(unsigned /*head*/, unsigned end) { return end; }
  };

  [[nodiscard]] __device__ static InTile in_tile(std::uint64_t first, unsigned /*size*/) {
    return {first == 0};
  }
};

template <class Iterator, class Result>
struct WriteTo {
  Iterator results;

  template <class Total, class Finish>
  __device__ __forceinline__ void store(std::uint64_t first, const Total* warp_tile, unsigned count,
                                        Finish finish) const {
    detail::store_warp_tile<Result>(detail::advanced(results, first), warp_tile, count, finish);
  }
};

}  // namespace warpbook::detail
