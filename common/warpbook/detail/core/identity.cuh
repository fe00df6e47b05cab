// The identity of an operator, for a call that leaves it out.
#pragma once

#include <cuda/std/functional>
#include <type_traits>

#include "warpbook/detail/core/convert.cuh"

namespace warpbook::detail {

template <class Op, class Result, class = void>
inline constexpr bool knows_identity = false;
template <class Op, class Result>
inline constexpr bool
    knows_identity<Op, Result, std::void_t<decltype(Op::template identity<Result>())>> = true;

// Derived types too, as Thrust's operators are in some versions.
template <template <class> class Standard, class Op, class Result>
inline constexpr bool is_standard =
    std::is_base_of_v<Standard<void>, Op> || std::is_base_of_v<Standard<Result>, Op>;

template <class Result, class Op>
Result identity_of() {
  if constexpr (knows_identity<Op, Result>) {
    return Op::template identity<Result>();
  } else if constexpr (is_standard<cuda::std::multiplies, Op, Result>) {
    return detail::convert<Result>(1);
  } else {
    static_assert(is_standard<cuda::std::plus, Op, Result>,
                  "Warpbook does not know this operator's identity: pass an identity after "
                  "the operator, or use warpbook::Sum, Min or Max.");
    return Result{};
  }
}

}  // namespace warpbook::detail
