// What the stages of the MSD sort pass on to each other.
//
// A key's ordered bits are a 16-bit prefix, which names its bucket, and a 16-bit suffix.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/sort/msd/order.cuh"

namespace warpbook::detail::sort::msd {

using Suffix = std::uint16_t;
inline constexpr unsigned suffix_bits = 16;
inline constexpr unsigned suffix_values = 1U << suffix_bits;
inline constexpr unsigned bucket_count = 1U << (32 - suffix_bits);

// So that every position fits in 32 bits.
inline constexpr std::uint64_t max_keys = std::uint64_t{1} << 31U;

// A bucket's suffixes are stored in whole packs. The last is padded with the greatest suffix, so no
// stage has to test whether a slot holds a key: the padding sorts last, and is not written out.
struct alignas(16) Bucket {
  unsigned prefix;
  unsigned start;  // In the output.
  unsigned size;

  static constexpr unsigned pack = pack_size<Suffix>;

  [[nodiscard]] __device__ unsigned first_pack() const { return start / pack + prefix; }
  [[nodiscard]] __device__ unsigned packs() const { return (size + pack - 1) / pack; }
};

// Small buckets come in three sizes of block, and the last list has the large ones.
inline constexpr int list_count = 4;
inline constexpr int large_list = list_count - 1;
inline constexpr int small_bucket_packs_per_thread = 3;
__host__ __device__ constexpr int small_bucket_threads(int list) { return 64 << (2 * list); }

// The first kernel zeroes it.
struct alignas(line_bytes) Counters {
  unsigned bucket_sizes[bucket_count];
  unsigned list_sizes[list_count];
  DistinctTies ties;
  Tickets large_halves;
};

struct alignas(line_bytes) Tables {
  Counters counters;
  unsigned top_cursors[radix];  // Where the next key with each top digit goes.
  unsigned bucket_cursors[bucket_count];
  Bucket lists[list_count][bucket_count];
  unsigned top_starts[radix + 1];
  bool is_promising;  // By the sample.

  // They follow the tables.
  [[nodiscard]] __host__ __device__ uint4* suffix_packs() {
    return reinterpret_cast<uint4*>(this + 1);
  }
};

constexpr std::size_t scratch_bytes(std::uint64_t count) {
  return sizeof(Tables) + (count / Bucket::pack + bucket_count) * pack_bytes;
}

// The arguments of every stage.
struct Job {
  const unsigned* keys;
  unsigned* sorted_keys;
  unsigned count;
  ReversibleOrder order;
  Tables* tables;
  unsigned* keys_left;  // For the stable sort: none, or else all of them.
  bool takes_sample;
};

}  // namespace warpbook::detail::sort::msd
