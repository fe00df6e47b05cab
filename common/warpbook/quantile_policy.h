// The tuning of the quantiles, which top-k shares for a large k.
#pragma once

#include <cstdint>

namespace warpbook {

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in the
// function that gives its scratch.
struct QuantilePolicy {
  // One block searches up to this many keys, from 4,096 to 2^20. All blocks sieve a longer segment.
  static constexpr std::uint64_t max_keys_per_block = 1 << 16;

  // How many standard deviations each pivot lies from the wanted rank, in a sample of the keys.
  // From about 2 to 5, few rounds are lost. Any value gives the same results.
  static constexpr float pivot_margin = 3.7F;
};

}  // namespace warpbook
