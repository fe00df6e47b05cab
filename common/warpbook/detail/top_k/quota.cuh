// For a small k, the host chooses how many threads search a segment, and their quota.
#pragma once

#include <algorithm>
#include <cstdint>

#include "warpbook/detail/radix_select/segments.cuh"
#include "warpbook/detail/top_k/search.cuh"
#include "warpbook/detail/top_k/small_k.cuh"

namespace warpbook::detail::top_k {

// As many as fill the GPU, but no more than have a batch of keys each.
template <class Policy>
constexpr unsigned group_threads(const Shape& shape, std::uint64_t k,
                                 std::uint64_t multiprocessors) {
  const std::uint64_t useful =
      std::min({multiprocessors * max_threads / shape.segments, shape.mean_length() / 8,
                std::max<std::uint64_t>(Policy::most_team_threads, k + k / 2)});
  unsigned threads = warp_threads;
  while (threads < max_threads &&
         (std::uint64_t{k_per_thread} * threads < k || threads <= useful / 2)) {
    threads *= 2;
  }
  return threads;
}

template <class Policy>
constexpr Quota quota_for(std::uint64_t k, unsigned threads) {
  return Quota{0, 0, capacity_of(threads), Policy::most_scanned_per_thread * threads}.with_k(k);
}

}  // namespace warpbook::detail::top_k
