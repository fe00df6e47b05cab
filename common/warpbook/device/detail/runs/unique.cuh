// unique, as a Selection for detail/select/block.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/device/detail/runs/keys.cuh"

namespace warpbook::detail::runs {

template <class Policy, class Keys, class RunKeys>
struct Unique {
  using Key = ValueOf<Keys>;
  using Total = std::uint64_t;  // The heads.
  static constexpr std::size_t item_bytes = sizeof(Key);
  static constexpr unsigned run_size = select_run_size<Key>(Policy::bytes_per_thread, item_bytes);

  struct alignas(128) Strip {
    Key keys[warp_threads * run_size];
    unsigned heads;
  };

  KeyColumn<Keys, RunKeys> column;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    column.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(Strip& strip, const StripItems& items) const {
    const unsigned heads = column.template find_runs<run_size>(strip.keys, items).in_strip.heads;
    if (own_lane() == 0) strip.heads = heads;
    return heads;
  }

  __device__ __forceinline__ std::uint64_t finish(Strip& strip, const StripItems& /*items*/,
                                                  Total before) const {
    column.store(strip.keys, strip.heads, before);
    return before + strip.heads;
  }
};

}  // namespace warpbook::detail::runs
