// reduce_by_key, as a Selection for detail/select/block.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/device/detail/runs/keys.cuh"

namespace warpbook::detail::runs {

// Values are combined as Result, and then converted to what the output takes.
template <class Policy, class Keys, class Input, class RunKeys, class Output, class Result,
          class Op>
struct ReduceByKey {
  using Key = ValueOf<Keys>;
  using Total = RunTotal<Result>;
  static constexpr std::size_t item_bytes = sizeof(Key) + sizeof(ValueOf<Input>);
  static constexpr unsigned run_size =
      select_run_size<std::conditional_t<(sizeof(Key) > sizeof(Result)), Key, Result>>(
          Policy::bytes_per_thread, sizeof(Key) + sizeof(Result));

  struct alignas(128) Strip {
    Key keys[warp_threads * run_size];
    Result totals[warp_threads * run_size];
    RunCounts counts;
  };

  KeyColumn<Keys, RunKeys> column;
  Input values;
  Output results;
  Op op;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    column.prefetch(first, count);
    detail::prefetch_to_l2(detail::advanced(values, first), count);
  }

  __device__ __forceinline__ Total start(Strip& strip, const StripItems& items) const {
    detail::load_strip<false>(strip.totals, detail::advanced(values, items.first), items.count);
    const FoundRuns<run_size> found = column.template find_runs<run_size>(strip.keys, items);
    if (own_lane() == 0) strip.counts = found.in_strip;

    // Counting the places past the input's end as heads keeps them from the operator.
    Op combine = op;
    const auto apart = found.heads | ~items.run_mask<run_size>();
    HeldRun<Result, run_size> run(strip.totals);
#pragma unroll
    for (unsigned i = 1; i < run_size; ++i) {
      if ((apart >> i & 1U) == 0) run.items[i] = combine(run.items[i - 1], run.items[i]);
    }
    const bool has_head = found.heads != 0 || items.in_run<run_size>() < run_size;
    const unsigned reach = reach_within(__ballot_sync(whole_warp, has_head));
    const Result through = detail::scan_lanes(run.items[run_size - 1], reach, combine);
    const Result before = detail::from_lane(through, own_lane() - 1);

    __syncwarp();
    Result* const own = strip.totals + found.tails_before;
    run.write(found.tails, own);
    if (own_lane() > 0 && found.tails != 0 && (found.heads & 1U) == 0) *own = combine(before, *own);
    return {found.in_strip.heads, detail::from_lane(through, warp_threads - 1)};
  }

  __device__ __forceinline__ std::uint64_t finish(Strip& strip, const StripItems& /*items*/,
                                                  const Total& before) const {
    const RunCounts counts = strip.counts;
    column.store(strip.keys, counts.heads, before.heads);
    if (counts.tails > 0) {
      Op combine = op;
      if (counts.continues && own_lane() == 0) {
        strip.totals[0] = combine(before.last, strip.totals[0]);
      }
      __syncwarp();
      detail::store_strip<TotalFor<Input, Output>>(
          detail::advanced(results, counts.first_result(before.heads)), strip.totals, counts.tails);
    }
    return before.heads + counts.heads;
  }
};

}  // namespace warpbook::detail::runs
