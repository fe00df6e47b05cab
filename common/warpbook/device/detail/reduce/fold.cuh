// warpbook::reduce as a fold.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/convert.cuh"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/fold/launch.cuh"
#include "warpbook/detail/identity.cuh"
#include "warpbook/device/detail/reduce/narrow_integers.cuh"

namespace warpbook::detail {

template <class Result, class Op>
struct ReduceFold {
  using Total = Result;
  static constexpr bool is_exact = std::is_integral_v<Result>;

  Result* result;
  Op op;
  Result identity;

  template <class T, unsigned Size>
  __device__ __forceinline__ Result of_pack(const Pack<T, Size>& pack, std::uint64_t /*index*/) {
    if constexpr (Size == pack_size<T> && goes_by_words<T, Result, Op>) {
      return static_cast<Result>(detail::total_by_words(pack, op));
    } else {
      auto total = detail::convert<Result>(pack.values[0]);
#pragma unroll
      for (unsigned i = 1; i < Size; ++i) {
        total = op(total, detail::convert<Result>(pack.values[i]));
      }
      return total;
    }
  }

  __device__ void finish(const Result& total) const { *result = total; }
};

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Iterator, class Count, class Result, class Op>
cudaError_t launch_reduce(Iterator values, const Count& count, Result* result, Op op,
                          const Result& identity, Scratch scratch) {
  static_assert(is_plain_data<ValueOf<Iterator>> && is_plain_data<Result>,
                "warpbook::reduce copies values as bytes.");
  static_assert(sizeof(Result) <= 256, "warpbook::reduce takes results of at most 256 bytes.");
  return detail::launch_fold<Policy, false, ReadOnly<Iterator>>(
      values, detail::count_from(count), ReduceFold<Result, Op>{result, op, identity},
      detail::span_of(result, 1), scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
