// What the lanes of one warp work out together for RadixRank.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail {

// Equals whole_warp, but the compiler cannot tell. Given the constant, it inverts a ballot on the
// integer pipe, which the ballots already fill; given this, it subtracts on the idle multiplier.
__device__ inline unsigned opaque_whole_warp() {
  unsigned up_to_mine = 0;
  unsigned above_mine = 0;
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(up_to_mine));
  asm("mov.u32 %0, %%lanemask_gt;" : "=r"(above_mine));
  return up_to_mine | above_mine;
}

// The lanes whose digit has the same `bit` as the caller's. Written in PTX, a digit's bits become
// predicates in one instruction; written in C++, each takes three.
__device__ inline unsigned lanes_sharing_bit(unsigned digit, int bit, unsigned lanes,
                                             unsigned opaque_lanes) {
  unsigned sharing = 0;
  asm volatile(
      "{ .reg .pred is_set;\n"
      "  and.b32 %0, %1, %2;\n"
      "  setp.ne.u32 is_set, %0, 0;\n"
      "  vote.sync.ballot.b32 %0, is_set, %3;\n"
      "  @!is_set sub.u32 %0, %4, %0; }"
      : "=&r"(sharing)
      : "r"(digit), "r"(1U << bit), "r"(lanes), "r"(opaque_lanes));
  return sharing;
}

// a & b & c in one instruction, which the compiler does not find for the ballots above.
__device__ inline unsigned and_of_three(unsigned a, unsigned b, unsigned c) {
  unsigned all = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0x80;" : "=r"(all) : "r"(a), "r"(b), "r"(c));
  return all;
}

// The lanes whose digit equals the caller's, from one ballot a bit. __match_any_sync gives the same
// mask, but takes longer the more digits differ.
template <int Bits>
__device__ unsigned lanes_sharing_digit(unsigned digit, unsigned lanes, unsigned opaque_lanes) {
  unsigned by_bit[Bits];
#pragma unroll
  for (int bit = 0; bit < Bits; ++bit) {
    // The high bits move to the next byte, so that they become predicates apart from the low ones.
    // Otherwise ptxas fills all seven predicate registers at once, and fails if it needs another.
    const int shift = bit < 4 ? 0 : 4;
    by_bit[bit] = lanes_sharing_bit(digit << shift, bit + shift, lanes, opaque_lanes);
  }
  unsigned sharing = by_bit[0];
#pragma unroll
  for (int bit = 1; bit + 1 < Bits; bit += 2) {
    sharing = and_of_three(sharing, by_bit[bit], by_bit[bit + 1]);
  }
  return Bits % 2 == 0 ? sharing & by_bit[Bits - 1] : sharing;
}

}  // namespace warpbook::detail
