// warpbook::reduce as a Reduction for tile.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/identity.cuh"
#include "warpbook/detail/reduce/launch.cuh"
#include "warpbook/detail/reduce/narrow_integers.cuh"

namespace warpbook::detail {

template <class Result, class TotalType, class Op>
struct ByOperator {
  using Total = TotalType;
  static constexpr bool is_exact = std::is_integral_v<Total>;

  Result* result;
  Op op;
  Total identity;

  template <class T, unsigned Size>
  __device__ __forceinline__ Total of_pack(const Pack<T, Size>& pack, std::uint64_t /*index*/) {
    if constexpr (Size == pack_size<T> && goes_by_words<T, Total, Op>) {
      return static_cast<Total>(detail::total_by_words(pack, op));
    } else {
      auto total = detail::convert<Total>(pack.values[0]);
#pragma unroll
      for (unsigned i = 1; i < Size; ++i) {
        total = op(total, detail::convert<Total>(pack.values[i]));
      }
      return total;
    }
  }

  __device__ void finish(const Total& total) const { *result = detail::convert<Result>(total); }
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Iterator, class Count, class Result, class Op>
cudaError_t launch_reduce(Iterator values, const Count& count, Result* result, Op op,
                          const Result& identity, Scratch scratch) {
  static_assert(is_plain_data<ValueOf<Iterator>> && is_plain_data<Result>,
                "warpbook::reduce copies values as bytes.");
  static_assert(sizeof(Result) <= 256, "warpbook::reduce takes results of at most 256 bytes.");
  using Sums = Accumulator<Result, Op>;
  using Total = typename Sums::Total;
  const ByOperator<Result, Total, typename Sums::Operator> reduction{
      result, Sums::operator_for(op), detail::convert<Total>(identity)};
  return detail::launch_reduction<Policy, ReadOnly<Iterator>>(
      values, detail::count_from(count), reduction, detail::span_of(result, 1), scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
