// The filters and partitions as jobs for the selection's engine.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/select/filter.cuh"
#include "warpbook/detail/select/filter_conditions.cuh"
#include "warpbook/detail/select/gather.cuh"
#include "warpbook/detail/select/launch.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

// Flags make the tiles smallest.
template <class Policy, class T>
constexpr std::size_t filter_scratch_bytes(std::uint64_t count) {
  return selection_scratch_bytes<Policy,
                                 Filter<Policy, const T*, ByFlags<const bool*>, T*, Nowhere>>(
      count);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Input, class Test, class Count, class Output, class Rejected,
          class Integer>
cudaError_t launch_filter(Input values, const Test& test, const Count& count, Output selected,
                          Rejected rejected, Integer* selected_count, Scratch scratch) {
  detail::require_selectable<ValueOf<Input>>();
  const auto counted = detail::count_from(count);
  const auto launch = [&](const auto& selection) {
    return detail::launch_selection<Policy>(
        selection, Sum{}, counted, selected_count, {values, selected, counted.bound},
        test.span(counted.bound), detail::start_of(rejected, counted.bound),
        filter_scratch_bytes<Policy, ValueOf<Input>>(counted.bound), scratch);
  };
  using Whole = Filter<Policy, ReadOnly<Input>, Test, Output, Rejected>;
  if constexpr (Test::flag_bytes > 0 && !Whole::is_partition && Columns<Input>::are_known &&
                Columns<Output>::are_known) {
    using Kept = Gather<ReadOnly<Input>, decltype(test.flags), Output>;
    // Its tiles must not outnumber those that the scratch is for.
    if constexpr (Kept::items_per_thread >= Whole::items_per_thread) {
      if (counted.bound > Policy::most_bytes_read_whole / sizeof(ValueOf<Input>) &&
          detail::lie_apart(values, selected, counted.bound)) {
        return launch(Kept{values, test, selected});
      }
    }
  }
  return launch(Whole{values, test, selected, rejected});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
