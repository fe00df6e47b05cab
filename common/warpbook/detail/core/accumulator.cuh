// The type in which values are combined. Sums and products of 16-bit floats are kept in float, as
// in PyTorch, and each result is rounded once. In __half, 2,048 + 1 would be 2,048.
#pragma once

#include <thrust/functional.h>

#include <cuda/std/functional>
#include <functional>
#include <type_traits>

#include "warpbook/detail/core/float16.h"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

// The widest type in which results of this type may be combined, which sizes their scratch.
template <class Result>
using WidestTotal = std::conditional_t<is_float16<Result>, float, Result>;

// Whether Op is one of these standard operators, for floats. A class derived from one is not, since
// it may have an operator() of its own.
template <class Op, template <class> class... Standard>
inline constexpr bool is_standard_for_floats =
    ((std::is_same_v<Op, Standard<void>> || std::is_same_v<Op, Standard<__half>> ||
      std::is_same_v<Op, Standard<__nv_bfloat16>> || std::is_same_v<Op, Standard<float>> ||
      std::is_same_v<Op, Standard<double>>) ||
     ...);

// Any other operator is written for the results' own type, and so is given that.
template <class Result, class Op>
struct Accumulator {
  static constexpr bool adds = std::is_same_v<Op, Sum> ||
                               is_standard_for_floats<Op, cuda::std::plus, std::plus, thrust::plus>;
  static constexpr bool multiplies =
      is_standard_for_floats<Op, cuda::std::multiplies, std::multiplies, thrust::multiplies>;

  using Total = std::conditional_t<adds || multiplies, WidestTotal<Result>, Result>;
  using Operator = std::conditional_t<std::is_same_v<Total, Result>, Op,
                                      std::conditional_t<adds, Sum, cuda::std::multiplies<float>>>;

  static Operator operator_for([[maybe_unused]] const Op& op) {
    if constexpr (std::is_same_v<Operator, Op>) {
      return op;
    } else {
      return {};
    }
  }
};

}  // namespace warpbook::detail
