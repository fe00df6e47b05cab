// warpbook::argmin and argmax as a Reduction for tile.cuh, whose totals are a value and its index.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/reduce/launch.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

template <class T>
struct Candidate {
  T value;
  std::uint64_t index;
};

// Extreme is Min or Max.
template <class Extreme>
struct BetterCandidate {
  // A NaN beats every number, and nothing beats a NaN.
  template <class T>
  __device__ static bool beats(T challenger, T holder) {
    const bool holds = std::is_same_v<Extreme, Min> ? holder <= challenger : holder >= challenger;
    return !holds && holder == holder;
  }

  template <class T>
  __device__ Candidate<T> operator()(const Candidate<T>& a, const Candidate<T>& b) const {
    const bool b_wins = b.index < a.index ? !beats(a.value, b.value) : beats(b.value, a.value);
    return b_wins ? b : a;
  }
};

template <class Compared, class Extreme, class Index>
struct ArgExtreme {
  using Total = Candidate<Compared>;
  static constexpr bool is_exact = true;

  Index* result;
  BetterCandidate<Extreme> op{};
  // Any value ties with it at worst, and has a lower index.
  Total identity{Extreme::template identity<Compared>(), ~std::uint64_t{0}};

  template <class T, unsigned Size>
  __device__ __forceinline__ Total of_pack(const Pack<T, Size>& pack, std::uint64_t index) const {
    Compared best = detail::promoted(pack.values[0]);
    unsigned position = 0;
#pragma unroll
    for (unsigned i = 1; i < Size; ++i) {
      const Compared value = detail::promoted(pack.values[i]);
      if (!op.beats(value, best)) continue;
      best = value;
      position = i;
    }
    return {best, index + position};
  }

  __device__ void finish(const Total& total) const { *result = static_cast<Index>(total.index); }
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Extreme, class Iterator, class Count, class Index>
cudaError_t launch_arg_extreme(Iterator values, const Count& count, Index* index, Scratch scratch) {
  using T = ValueOf<Iterator>;
  static_assert(std::is_integral_v<T> || is_float<T>,
                "argmin and argmax compare integers or floats. For a struct, pass a transform "
                "iterator that gives its key.");
  static_assert(std::is_integral_v<Index> && sizeof(Index) == 8,
                "argmin and argmax write a 64-bit index: pass a pointer to std::int64_t.");
  using Reduction = ArgExtreme<std::conditional_t<is_float16<T>, float, T>, Extreme, Index>;
  const auto counted = detail::count_from(count);
  if (counted.bound == 0) return cudaErrorInvalidValue;
  return detail::launch_reduction<Policy, ReadOnly<Iterator>>(values, counted, Reduction{index},
                                                              detail::span_of(index, 1), scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
