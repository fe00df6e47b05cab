// How many keys each segment gives, and where they go.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/any_indices.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"

namespace warpbook::detail::top_k {

template <class Key>
struct Results {
  Key* keys;
  AnyIndices indices;
  AnyIndices filled;  // May be null.
  AnyCount ks;

  // A segment's slots start at this times its number.
  [[nodiscard]] __host__ __device__ std::uint64_t slots() const { return ks.bound(); }

  // How many of them it fills.
  [[nodiscard]] __device__ std::uint64_t kept(std::uint64_t segment, std::uint64_t length) const {
    return min(length, ks.read(segment));
  }

  __device__ __forceinline__ void write(std::uint64_t slot, Key key, std::int64_t index) const {
    keys[slot] = key;
    indices.write(slot, index);
  }

  __device__ __forceinline__ void report(std::uint64_t segment, std::uint64_t count) const {
    if (!filled.is_null()) filled.write(segment, count);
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
