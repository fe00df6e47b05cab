// warpbook::argmin and argmax as reductions whose totals are a value and its index.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/axis/launch_reduce.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/reduce/launch.cuh"
#include "warpbook/operators.cuh"
#include "warpbook/segments.h"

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

// As a Reduction for tile.cuh.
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

// As a Reduction for axis/reduce_kernel.cuh, which keeps its operands in order.
template <class Compared, class Extreme, class Index>
struct ArgExtremeOfColumn {
  using Total = Candidate<Compared>;

  Index* indices;
  Total identity{};  // No column is empty.
  struct {
    __device__ Total operator()(const Total& earlier, const Total& later) const {
      return BetterCandidate<Extreme>::beats(later.value, earlier.value) ? later : earlier;
    }
  } op{};

  template <class T>
  __device__ static Total of_value(T value, std::uint64_t position) {
    return {detail::promoted(value), position};
  }
  __device__ static Total of_value(const Total& partial, std::uint64_t /*layer*/) {
    return partial;
  }

  __device__ void finish(std::uint64_t segment, const Total& total) const {
    indices[segment] = static_cast<Index>(total.index);
  }
};

// Enough for values of any type.
template <class Segments>
constexpr std::size_t arg_extremes_bytes_for(const Segments& segments) {
  return axis::narrow_reduce_scratch_bytes<Candidate<double>>(segments);
}

inline namespace WARPBOOK_DETAIL_BUILD {

// A Shape is a count, a DeviceCount, EqualRows or an Axis.
template <class Policy, class Extreme, class Iterator, class Shape, class Index>
cudaError_t launch_arg_extreme(Iterator values, const Shape& shape, Index* index, Scratch scratch) {
  using T = ValueOf<Iterator>;
  static_assert(std::is_integral_v<T> || is_float<T>,
                "argmin and argmax compare integers or floats. For a struct, pass a transform "
                "iterator that gives its key.");
  static_assert(std::is_integral_v<Index> && sizeof(Index) == 8,
                "argmin and argmax write a 64-bit index: pass a pointer to std::int64_t.");
  static_assert(!is_ragged<Shape>,
                "argmin and argmax take a count, EqualRows or an Axis. For ragged segments, call "
                "segmented_top_k with k = 1.");
  using Compared = std::conditional_t<is_float16<T>, float, T>;
  if constexpr (is_ragged<Shape>) {
    return cudaErrorInvalidValue;
  } else if constexpr (is_rows_or_axis<Shape>) {
    static_assert(sizeof(T) <= 8,
                  "Along rows or an axis, argmin and argmax compare up to 64 bits.");
    if (shape.length() == 0 && shape.segment_bound() > 0) return cudaErrorInvalidValue;
    return axis::launch_reduce<ReadOnly<Iterator>>(
        values, shape, ArgExtremeOfColumn<Compared, Extreme, Index>{index},
        detail::span_of(index, shape.segment_bound()), detail::arg_extremes_bytes_for(shape),
        scratch);
  } else {
    const auto count = detail::count_from(shape);
    if (count.bound == 0) return cudaErrorInvalidValue;
    return detail::launch_reduction<Policy, ReadOnly<Iterator>>(
        values, count, ArgExtreme<Compared, Extreme, Index>{index}, detail::span_of(index, 1),
        scratch);
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
