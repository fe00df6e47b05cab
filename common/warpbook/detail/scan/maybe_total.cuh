// The total of some earlier values, if there are any. A scan's operator need not have an identity.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/convert.cuh"

namespace warpbook::detail {

template <class Total>
struct MaybeTotal {
  Total value;
  bool exists;

  template <class Op>
  __device__ __forceinline__ Total then(const Total& later, Op& op) const {
    if (exists) return op(value, later);
    return later;
  }

  template <class Op>
  __device__ __forceinline__ void prepend(const Total& earlier, Op& op) {
    if (exists) {
      value = op(earlier, value);
    } else {
      *this = {earlier, true};
    }
  }
};

// An inclusive scan has no `initial`.
template <class Total, class Result>
MaybeTotal<Total> initial_total(const Result* initial) {
  return {initial != nullptr ? detail::convert<Total>(*initial) : Total{}, initial != nullptr};
}

}  // namespace warpbook::detail
