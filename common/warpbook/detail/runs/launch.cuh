// The calls on runs as jobs for the selection's engine.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/accumulator.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/runs/encode.cuh"
#include "warpbook/detail/runs/reduce.cuh"
#include "warpbook/detail/runs/unique.cuh"
#include "warpbook/detail/select/launch.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail::runs {

// Encoding needs more than unique does.
template <class Policy, class Key, class Result>
constexpr std::size_t scratch_bytes_for(std::uint64_t count) {
  if constexpr (std::is_void_v<Result>) {
    return selection_scratch_bytes<Policy, Encode<Policy, Key*, Key*, int*>>(count);
  } else {
    using Narrow = ReduceByKey<Policy, Key*, Result*, Key*, Result*, Result, Sum>;
    using Wide = ReduceByKey<Policy, Key*, Result*, Key*, Result*, WidestTotal<Result>, Sum>;
    return std::max(selection_scratch_bytes<Policy, Narrow>(count),
                    selection_scratch_bytes<Policy, Wide>(count));
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Keys, class Count, class RunKeys, class Integer>
cudaError_t launch_unique(Keys keys, const Count& count, RunKeys run_keys, Integer* run_count,
                          Scratch scratch) {
  detail::require_selectable<ValueOf<Keys>>();
  const auto counted = detail::count_from(count);
  const Unique<Policy, ReadOnly<Keys>, RunKeys> unique{{keys, run_keys}};
  return detail::launch_selection<Policy>(
      unique, Sum{}, counted, run_count, {keys, run_keys, counted.bound}, {}, {},
      scratch_bytes_for<Policy, ValueOf<Keys>, void>(counted.bound), scratch);
}

template <class Policy, class Keys, class Count, class RunKeys, class Lengths, class Integer>
cudaError_t launch_encode(Keys keys, const Count& count, RunKeys run_keys, Lengths lengths,
                          Integer* run_count, Scratch scratch) {
  detail::require_selectable<ValueOf<Keys>>();
  const auto counted = detail::count_from(count);
  const Encode<Policy, ReadOnly<Keys>, RunKeys, Lengths> encode{{keys, run_keys}, lengths};
  return detail::launch_selection<Policy>(
      encode, JoinRunTotals<Sum>{}, counted, run_count, {keys, run_keys, counted.bound}, {},
      detail::start_of(lengths, counted.bound),
      scratch_bytes_for<Policy, ValueOf<Keys>, void>(counted.bound), scratch);
}

template <class Policy, class Keys, class Input, class Count, class RunKeys, class Output,
          class Integer, class Op>
cudaError_t launch_reduce(Keys keys, Input values, const Count& count, RunKeys run_keys,
                          Output results, Integer* run_count, Op op, Scratch scratch) {
  using Result = TotalFor<Input, Output>;
  detail::require_selectable<ValueOf<Keys>>();
  detail::require_selectable<Result>();
  static_assert(sizeof(ValueOf<Keys>) + sizeof(Result) <= 128,
                "A key and a result together have at most 128 bytes.");
  const auto counted = detail::count_from(count);
  using Sums = Accumulator<Result, Op>;
  using Operator = typename Sums::Operator;
  const ReduceByKey<Policy, ReadOnly<Keys>, ReadOnly<Input>, RunKeys, Output, typename Sums::Total,
                    Operator>
      reduce{{keys, run_keys}, values, results, Sums::operator_for(op)};
  return detail::launch_selection<Policy>(
      reduce, JoinRunTotals<Operator>{reduce.op}, counted, run_count,
      {keys, run_keys, counted.bound}, detail::span_of(values, counted.bound),
      detail::start_of(results, counted.bound),
      scratch_bytes_for<Policy, ValueOf<Keys>, Result>(counted.bound), scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::runs
