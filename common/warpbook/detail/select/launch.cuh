// Checks a selection's arguments, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <limits>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/scan/grid.cuh"
#include "warpbook/detail/scan/tiling.cuh"
#include "warpbook/detail/select/block.cuh"

namespace warpbook::detail {

template <class T>
constexpr void require_selectable() {
  static_assert(is_tile_item<T> && alignof(T) <= 16,
                "A selection's values and keys are trivially copyable, default constructible, of "
                "at most 128 bytes, and aligned to at most 16.");
}

template <class Policy, class Selection>
constexpr std::uint64_t select_tiles(std::uint64_t count) {
  static_assert(Policy::block_threads % warp_threads == 0 && Policy::block_threads > 0 &&
                    Policy::block_threads <= 512 && Policy::stages >= 1 &&
                    Policy::stages <= scan_max_stages,
                "A select policy needs 1 to 16 whole warps, and 1 or 2 stages.");
  return cuda::ceil_div<std::uint64_t>(count, Policy::block_threads * Selection::items_per_thread);
}

template <class Policy, class Selection>
constexpr std::size_t selection_scratch_bytes(std::uint64_t count) {
  return scan_nodes<typename Selection::Total>(
             look_back_nodes(select_tiles<Policy, Selection>(count)))
      .end();
}

// The host cannot know how long a selection's output is, so it checks the first value.
template <class Output>
Span start_of(const Output& output, std::uint64_t bound) {
  return detail::span_of(output, std::min<std::uint64_t>(bound, 1));
}

// For the output that may replace the input. It is then as long, and the input is checked as it.
// The two must have one type: a block reads a key of the tile before, which may be written by then.
struct MaybeInPlace {
  Span read;
  Span written;

  template <class Input, class Output>
  MaybeInPlace(const Input& input, const Output& output, std::uint64_t bound)
      : read(detail::span_of(input, bound)
                 .unless_same_as(std::is_same_v<ReadOnly<Input>, ReadOnly<Output>>
                                     ? detail::span_of(output, bound)
                                     : Span{})),
        written(read.bytes == detail::span_of(input, bound).bytes
                    ? detail::start_of(output, bound)
                    : detail::span_of(output, bound)) {}
};

inline namespace WARPBOOK_DETAIL_BUILD {

// `op` joins the selection's totals. A call may have one more input and one more output.
template <class Policy, class Selection, class Op, class Count, class Integer>
cudaError_t launch_selection(const Selection& selection, Op op, const Count& count,
                             Integer* result_count, const MaybeInPlace& arrays,
                             const Span& also_read, const Span& also_written,
                             std::size_t scratch_bytes, Scratch scratch) {
  constexpr bool is_count = std::is_integral_v<Integer> && !std::is_const_v<Integer> &&
                            (sizeof(Integer) == 4 || sizeof(Integer) == 8);
  static_assert(is_count, "The number of results is written to an integer of 32 or 64 bits.");
  if constexpr (is_count) {
    if (count.bound > static_cast<std::uint64_t>(std::numeric_limits<Integer>::max()) ||
        select_tiles<Policy, Selection>(count.bound) > max_grid_blocks) {
      return cudaErrorInvalidValue;
    }
    const cudaError_t status = scratch.prepare(
        {scratch_bytes, ScratchState::dirty}, {arrays.read, also_read, count.span()},
        {arrays.written, also_written, detail::span_of(result_count, 1)});
    if (status != cudaSuccess) return status;

    SelectJob<Selection, Count> job{selection, count, {result_count, sizeof(Integer) == 8}};
    job.tiles.size = Policy::block_threads * Selection::items_per_thread;
    return detail::launch_tiles<Policy, SelectBlock<Policy::block_threads, decltype(job), Op>>(
        job, op, detail::costs_of(job, Selection::item_bytes, 1), scratch);
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
