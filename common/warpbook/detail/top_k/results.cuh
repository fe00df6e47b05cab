// Where the results go. The indices' width is a run-time value, so that both share their kernels.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"

namespace warpbook::detail::top_k {

template <class Key>
struct Results {
  Key* keys;
  void* indices;
  void* filled;  // May be null.
  bool is_wide;
  std::uint64_t k;

  // A segment's slots start at k times its number.
  __device__ __forceinline__ void write(std::uint64_t slot, Key key, std::int64_t index) const {
    keys[slot] = key;
    write_integer(indices, slot, index);
  }

  __device__ __forceinline__ void mark_empty(std::uint64_t slot) const { write(slot, 0, -1); }

  __device__ __forceinline__ void report(std::uint64_t segment, std::uint64_t length) const {
    if (filled != nullptr) write_integer(filled, segment, min(length, k));
  }

 private:
  __device__ __forceinline__ void write_integer(void* array, std::uint64_t at,
                                                std::int64_t value) const {
    if (is_wide) {
      static_cast<std::int64_t*>(array)[at] = value;
    } else {
      static_cast<std::int32_t*>(array)[at] = static_cast<std::int32_t>(value);
    }
  }
};

inline constexpr int report_threads = 256;

inline namespace WARPBOOK_DETAIL_BUILD {

// For k = 0. A memset will not do, since the number of segments may be known only on the device.
template <class Segments, class Key>
__global__ void report_none_filled(Segments segments, Results<Key> results) {
  const std::uint64_t count = segments.count();
  for (std::uint64_t segment = std::uint64_t{blockIdx.x} * report_threads + threadIdx.x;
       segment < count; segment += std::uint64_t{gridDim.x} * report_threads) {
    results.report(segment, 0);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
