// The host chooses how to take the top k, how many threads search a segment, and their quota.
#pragma once

#include <algorithm>
#include <cstdint>

#include "warpbook/detail/top_k/search.cuh"
#include "warpbook/detail/top_k/segments.cuh"
#include "warpbook/detail/top_k/small_k.cuh"

namespace warpbook::detail::top_k {

enum class Method : std::uint8_t { small_k, sort_candidates, sort_all };

// A search for a large k takes one block, while a sort takes the whole GPU. So the search pays only
// if it discards most of a segment, and if the input is many times larger than k.
template <class Policy>
constexpr Method method_for(const Shape& shape, std::uint64_t k) {
  if (k <= largest_small_k) return Method::small_k;
  const bool pays = k <= shape.mean_length() / 8 &&
                    k <= shape.items / Policy::keys_per_searched_k &&
                    k <= 1 << 22;  // So that a level's entries can be counted in 32 bits.
  return pays ? Method::sort_candidates : Method::sort_all;
}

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
  const auto wanted = static_cast<unsigned>(k);
  const unsigned capacity = k <= largest_small_k ? capacity_of(threads) : wanted + wanted / 3;
  return {wanted, std::max<unsigned>(warp_threads, wanted + wanted / 8 + 4), capacity,
          Policy::most_scanned_per_thread * threads};
}

}  // namespace warpbook::detail::top_k
