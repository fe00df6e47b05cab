// Reduces along an axis. Long columns leave a partial total for each layer, and those are reduced
// in the same way, until one layer is left.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/axis/reduce_kernel.cuh"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"

namespace warpbook::detail::axis {

// Strips of one cache line leave the fewest partial totals.
constexpr TileLimits reduce_limits(std::size_t staged_bytes, std::size_t total_bytes) {
  TileLimits limits = limits_for(staged_bytes, total_bytes);
  if (staged_bytes == 4) limits.strip /= 2;
  return limits;
}

// The partial totals are few and in L2. Narrow strips take them in few launches, and short chunks
// with few roundings.
template <class Total>
constexpr TileLimits partial_limits() {
  TileLimits limits = limits_for(sizeof(Total), sizeof(Total));
  limits.max_chunk = std::min(limits.max_chunk, 9U);
  limits.min_chunk = std::min(limits.min_chunk, 3U);
  limits.strip = 8;
  limits.unaligned_strip = 8;
  return limits;
}

constexpr Matrices partials_of(const Tiling& tiling) {
  return Matrices(Axis(tiling.shape.count, tiling.layers, tiling.shape.columns));
}

// The regions may have to be aligned to 16 bytes, and scratch is only to 8. So they may start
// early.
inline constexpr ScratchRegion before_partials{0, pack_bytes};

template <class Total>
constexpr ScratchRegion region_after(const ScratchRegion& region, const Tiling& tiling) {
  return region.then(tiling.shape.count * partials_of(tiling).stride * sizeof(Total));
}

template <class Segments>
constexpr bool is_in_range(const Segments& segments) {
  return std::max(segments.item_bound(), segments.segment_bound()) < Span::too_long;
}

// Values of up to 8 bytes wait in shared memory as they are, unless the totals are smaller.
template <class Value, class Total>
using StagedFor =
    std::conditional_t<sizeof(Value) <= 8 && sizeof(Value) <= sizeof(Total), Value, Total>;

template <class Total, class Segments>
constexpr std::size_t reduce_scratch_bytes(const Segments& segments, std::size_t staged_bytes) {
  ScratchRegion region = before_partials;
  if (segments.segment_bound() == 0 || !axis::is_in_range(segments)) return region.end();
  for (Tiling tiling(Matrices(segments), reduce_limits(staged_bytes, sizeof(Total)));
       tiling.layers > 1; tiling = Tiling(partials_of(tiling), partial_limits<Total>())) {
    region = region_after<Total>(region, tiling);
  }
  return region.end();
}

// Enough for any values that wait in shared memory as they are.
template <class Total, class Segments>
constexpr std::size_t narrow_reduce_scratch_bytes(const Segments& segments) {
  std::size_t bytes = 0;
  for (std::size_t staged = 1; staged <= 8 && staged <= sizeof(Total); ++staged) {
    bytes = std::max(bytes, axis::reduce_scratch_bytes<Total>(segments, staged));
  }
  return bytes;
}

// Enough for values of any type.
template <class Total, class Segments>
constexpr std::size_t reduce_scratch_bytes(const Segments& segments) {
  return std::max(axis::narrow_reduce_scratch_bytes<Total>(segments),
                  axis::reduce_scratch_bytes<Total>(segments, sizeof(Total)));
}

inline namespace WARPBOOK_DETAIL_BUILD {

// `written` is the memory behind the results, and `scratch_bytes` what the caller was told to give.
template <class Input, class Segments, class Reduction>
cudaError_t launch_reduce(Input values, const Segments& segments, const Reduction& reduction,
                          const Span& written, std::size_t scratch_bytes, Scratch scratch) {
  using Total = typename Reduction::Total;
  using Staged = StagedFor<ValueOf<Input>, Total>;
  constexpr TileLimits limits = reduce_limits(sizeof(Staged), sizeof(Total));
  constexpr int threads = limits.threads;
  if (!axis::is_in_range(segments)) return cudaErrorInvalidValue;
  if (segments.segment_bound() == 0) return cudaSuccess;
  Layout layout(Matrices(segments), limits, load_size<Input, Staged>);
  if (layout.tiling.tiles() > max_grid_blocks) return cudaErrorInvalidValue;
  const cudaError_t status =
      scratch.prepare({scratch_bytes, ScratchState::dirty},
                      {detail::span_of(values, segments.item_bound())}, {written});
  if (status != cudaSuccess) return status;

  void* const memory = static_cast<char*>(scratch.memory()) - bytes_past_boundary(scratch.memory());
  ScratchRegion region = before_partials;
  Launcher launcher(scratch.stream());
  const auto reduce = [&](auto kernel, auto input, std::size_t staged_bytes) {
    region = region_after<Total>(region, layout.tiling);
    const Grid grid{layout.tiling.tiles(), threads,
                    threads * sizeof(Total) + layout.slots * staged_bytes};
    launcher.launch_overlapping(kernel, grid, input, layout, reduction, region.in<Total>(memory));
  };
  reduce(reduce_columns<threads, Staged, Input, Reduction>, values, sizeof(Staged));
  while (layout.tiling.layers > 1) {
    const Total* const partials = region.in<Total>(memory);
    layout =
        Layout(partials_of(layout.tiling), partial_limits<Total>(), load_size<const Total*, Total>);
    reduce(reduce_columns<threads, Total, const Total*, Reduction>, partials, sizeof(Total));
  }
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::axis
