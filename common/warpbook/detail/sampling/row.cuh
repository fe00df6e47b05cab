// One row of logits, in subranges of 128 tokens. Eight lanes read a subrange, 16 tokens each.
// They are counted from the row's start, so that no sum depends on where the row lies.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"

namespace warpbook::detail::sampling {

inline constexpr unsigned tokens_per_lane = 16;
inline constexpr unsigned lanes_per_subrange = 8;
inline constexpr unsigned subranges_per_warp = warp_threads / lanes_per_subrange;
inline constexpr unsigned subrange_size = tokens_per_lane * lanes_per_subrange;
inline constexpr std::uint64_t max_vocabulary = 1 << 24;

using LaneLogits = float[tokens_per_lane];

__host__ __device__ constexpr unsigned subranges_in(unsigned vocabulary) {
  return (vocabulary + subrange_size - 1) / subrange_size;
}

// A NaN wins.
__device__ __forceinline__ float greater_of(float a, float b) {
#if __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
  return a;
#else
  return a > b || a != a ? a : b;
#endif
}

__device__ __forceinline__ float best_of(const LaneLogits& logits) {
  float best = logits[0];
#pragma unroll
  for (unsigned j = 1; j < tokens_per_lane; ++j) best = greater_of(best, logits[j]);
  return best;
}

// Combines the values of a subrange's lanes.
template <class T, class Op>
__device__ __forceinline__ T across_subrange(T own, Op op) {
#pragma unroll
  for (unsigned step = 1; step < lanes_per_subrange; step *= 2) {
    own = op(own, __shfl_xor_sync(whole_warp, own, step));
  }
  return own;
}

template <class Iterator>
struct Row {
  using Logit = ValueOf<Iterator>;
  static constexpr unsigned per_pack = pack_size<Logit>;

  Iterator logits;
  unsigned vocabulary;

  // The lanes take a subrange's packs in turn.
  __device__ static unsigned own_token(unsigned subrange, unsigned j) {
    return subrange * subrange_size + own_lane() % lanes_per_subrange * per_pack +
           j / per_pack * per_pack * lanes_per_subrange + j % per_pack;
  }

  // A token past the end is masked.
  __device__ __forceinline__ float operator[](unsigned token) const {
    const float logit = promoted(detail::value_at(logits, min(token, vocabulary - 1)));
    return token < vocabulary ? logit : -INFINITY;
  }

  __device__ __forceinline__ void load(unsigned subrange, LaneLogits& loaded) const {
    if ((subrange + 1) * subrange_size > vocabulary) {
#pragma unroll
      for (unsigned j = 0; j < tokens_per_lane; ++j) loaded[j] = (*this)[own_token(subrange, j)];
    } else if (!is_aligned()) {
      load_packs<false>(subrange, loaded);
    } else if constexpr (std::is_pointer_v<Iterator>) {
      load_packs<true>(subrange, loaded);
    }
  }

 private:
  [[nodiscard]] __device__ bool is_aligned() const {
    if constexpr (std::is_pointer_v<Iterator>) {
      return bytes_past_boundary(logits) == 0;
    } else {
      return false;
    }
  }

  template <bool Aligned>
  __device__ __forceinline__ void load_packs(unsigned subrange, LaneLogits& loaded) const {
    const Iterator first = detail::advanced(logits, own_token(subrange, 0));
#pragma unroll
    for (unsigned j = 0; j < tokens_per_lane; j += per_pack) {
      const auto pack = detail::same_bits<Pack<Logit>>(
          detail::load_pack<Aligned, per_pack>(detail::advanced(first, j * lanes_per_subrange)));
#pragma unroll
      for (unsigned i = 0; i < per_pack; ++i) loaded[j + i] = promoted(pack.values[i]);
    }
  }
};

template <class Iterator>
struct LogitRows {
  Iterator logits;
  std::uint64_t rows;
  std::uint64_t stride;
  unsigned vocabulary;

  __device__ Row<Iterator> operator[](std::uint64_t row) const {
    return {detail::advanced(logits, row * stride), vocabulary};
  }
};

}  // namespace warpbook::detail::sampling
