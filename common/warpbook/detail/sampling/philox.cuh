// Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

namespace warpbook::detail::sampling {

// The key is the seed, and the counter is the step and then the attempt. It returns the first two
// words of the output, the first as the lower half.
__device__ __forceinline__ std::uint64_t random_bits(std::uint64_t seed, std::uint64_t step,
                                                     unsigned attempt) {
  uint2 key{static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32U)};
  uint4 words{static_cast<unsigned>(step), static_cast<unsigned>(step >> 32U), attempt, 0};
#pragma unroll
  for (int round = 0; round < 10; ++round) {
    constexpr unsigned first = 0xD2511F53;
    constexpr unsigned second = 0xCD9E8D57;
    words = {__umulhi(second, words.z) ^ words.y ^ key.x, second * words.z,
             __umulhi(first, words.x) ^ words.w ^ key.y, first * words.x};
    key = {key.x + 0x9E3779B9, key.y + 0xBB67AE85};
  }
  return std::uint64_t{words.y} << 32U | words.x;
}

}  // namespace warpbook::detail::sampling
