// One row of logits, in subranges of 128 tokens. A warp reads a subrange, four tokens to a lane.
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

inline constexpr unsigned tokens_per_lane = 4;
inline constexpr unsigned subrange_size = tokens_per_lane * warp_threads;
inline constexpr std::uint64_t max_vocabulary = 1 << 24;

using LaneLogits = float[tokens_per_lane];

__host__ __device__ constexpr unsigned subranges_in(unsigned vocabulary) {
  return (vocabulary + subrange_size - 1) / subrange_size;
}

__device__ inline unsigned first_own_token(unsigned subrange) {
  return subrange * subrange_size + own_lane() * tokens_per_lane;
}

template <class Iterator>
struct Row {
  using Logit = ValueOf<Iterator>;

  Iterator logits;
  unsigned vocabulary;

  // The subranges ascend. A token past the end is masked. All loads start before any is used.
  template <int Count>
  __device__ __forceinline__ void load(const unsigned (&subranges)[Count],
                                       LaneLogits (&loaded)[Count]) const {
    using Own = Pack<Logit, tokens_per_lane>;
    if constexpr (std::is_pointer_v<Iterator>) {
      if (reinterpret_cast<std::uintptr_t>(logits) % sizeof(Own) == 0 &&
          first_own_token(subranges[Count - 1]) + tokens_per_lane <= vocabulary) {
        using Bits = PackBits<sizeof(Own)>;
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          const auto own = detail::same_bits<Own>(
              __ldg(reinterpret_cast<const Bits*>(logits + first_own_token(subranges[i]))));
#pragma unroll
          for (unsigned j = 0; j < tokens_per_lane; ++j) loaded[i][j] = promoted(own.values[j]);
        }
        return;
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
#pragma unroll
      for (unsigned j = 0; j < tokens_per_lane; ++j) {
        const unsigned token = first_own_token(subranges[i]) + j;
        const float logit = promoted(detail::value_at(logits, min(token, vocabulary - 1)));
        loaded[i][j] = token < vocabulary ? logit : -INFINITY;
      }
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
