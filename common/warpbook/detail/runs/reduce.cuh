// reduce_by_key, as a Selection for detail/select/block.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/runs/keys.cuh"

namespace warpbook::detail::runs {

// Values are combined as Result, and then converted to what the output takes.
template <class Policy, class Keys, class Input, class RunKeys, class Output, class Result,
          class Op>
struct ReduceByKey {
  using Key = ValueOf<Keys>;
  using Total = RunTotal<Result>;
  static constexpr std::size_t item_bytes = sizeof(Key) + sizeof(ValueOf<Input>);
  static constexpr unsigned items_per_thread =
      select_items_per_thread<std::conditional_t<(sizeof(Key) > sizeof(Result)), Key, Result>>(
          Policy::bytes_per_thread, sizeof(Key) + sizeof(Result));

  struct alignas(128) WarpTile {
    Key keys[warp_threads * items_per_thread];
    Result totals[warp_threads * items_per_thread];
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

  __device__ __forceinline__ Total start(WarpTile& warp_tile, const WarpTileItems& items) const {
    detail::load_warp_tile<false>(warp_tile.totals, detail::advanced(values, items.first),
                                  items.count);
    const FoundRuns<items_per_thread> found =
        column.template find_runs<items_per_thread>(warp_tile.keys, items);
    if (own_lane() == 0) warp_tile.counts = found.in_warp_tile;

    // Counting the positions past the input's end as heads keeps them from the operator.
    Op combine = op;
    const auto apart = found.heads | ~items.item_mask<items_per_thread>();
    ThreadItems<Result, items_per_thread> own(warp_tile.totals);
#pragma unroll
    for (unsigned i = 1; i < items_per_thread; ++i) {
      if ((apart >> i & 1U) == 0) own.items[i] = combine(own.items[i - 1], own.items[i]);
    }
    const bool has_head =
        found.heads != 0 || items.thread_count<items_per_thread>() < items_per_thread;
    const unsigned reach = reach_within(__ballot_sync(whole_warp, has_head));
    const Result through = detail::scan_lanes(own.items[items_per_thread - 1], reach, combine);
    const Result before = detail::from_lane(through, own_lane() - 1);

    __syncwarp();
    Result* const ended = warp_tile.totals + found.tails_before;
    own.write(found.tails, ended);
    if (own_lane() > 0 && found.tails != 0 && (found.heads & 1U) == 0) {
      *ended = combine(before, *ended);
    }
    return {found.in_warp_tile.heads, detail::from_lane(through, warp_threads - 1)};
  }

  __device__ __forceinline__ std::uint64_t finish(WarpTile& warp_tile,
                                                  const WarpTileItems& /*items*/,
                                                  const Total& before) const {
    const RunCounts counts = warp_tile.counts;
    column.store(warp_tile.keys, counts.heads, before.heads);
    if (counts.tails > 0) {
      Op combine = op;
      if (counts.continues && own_lane() == 0) {
        warp_tile.totals[0] = combine(before.last, warp_tile.totals[0]);
      }
      __syncwarp();
      detail::store_warp_tile<TotalFor<Input, Output>>(
          detail::advanced(results, counts.first_result(before.heads)), warp_tile.totals,
          counts.tails);
    }
    return before.heads + counts.heads;
  }
};

}  // namespace warpbook::detail::runs
