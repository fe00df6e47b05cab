// Chooses how a reduction reads its values and which kernel it takes, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/reduce/kernels.cuh"

namespace warpbook::detail {

// Tickets, then a status for each block. A reduction leaves them all zeroed.
inline constexpr ScratchRegion reduce_tickets{0, sizeof(Tickets)};
inline constexpr ScratchRegion reduce_statuses = reduce_tickets.then(32768);
inline constexpr std::size_t reduction_scratch_bytes = reduce_statuses.end();
static_assert(reduction_scratch_bytes <= zeroed_scratch_bytes);

// About a GPU's multiprocessors. It is fixed, so that no GPU changes the order of the additions.
inline constexpr std::size_t reduce_wave = 128;

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, Reading How, class Iterator, class Count, class Reduction>
cudaError_t launch_reading(Iterator values, const Count& count, const Reduction& reduction,
                           const Scratch& scratch) {
  using T = ValueOf<Iterator>;
  using Small = ReduceTile<T, How, Policy::single_block_threads, Policy::single_block_loads>;
  using Total = typename Reduction::Total;
  using Status = BlockTotal<Total>;
  // A wide total needs more registers than a thread of a large block can have.
  constexpr bool is_wide = is_wide_total<Total>;
  using Large =
      ReduceTile<T, How,
                 is_wide ? std::min<int>(Policy::block_threads, 256) : Policy::block_threads,
                 (is_wide && sizeof(T) <= 64 ? 2 : 1) * Policy::loads_per_thread>;
  Launcher launcher(scratch.stream());
  if (count.bound <= Small::size) {
    launcher.launch(reduce_in_one_block<Small, Iterator, Count, Reduction>, {1, Small::threads},
                    values, count, reduction);
    return launcher.status();
  }

  // More blocks than run at once pay only if each starts and ends cheaply: if it surely has work,
  // and combines plain numbers by an operator with no tests.
  using Op = decltype(reduction.op);
  constexpr bool are_blocks_cheap = std::is_same_v<Count, CountOnHost> &&
                                    std::is_arithmetic_v<Total> && !std::is_same_v<Op, Min> &&
                                    !std::is_same_v<Op, Max>;
  constexpr std::size_t most_statuses = std::min<std::size_t>(
      reduce_statuses.bytes / sizeof(Status), are_blocks_cheap ? ~0U : 2 * reduce_wave);
  constexpr std::uint64_t max_blocks =
      std::min<std::uint64_t>(Policy::max_blocks, most_statuses / reduce_wave * reduce_wave);
  const Grid grid{std::min(cuda::ceil_div<std::uint64_t>(count.bound, Large::size), max_blocks),
                  Large::threads};
  const auto kernel = reduce_in_grid<Large, Iterator, Count, Reduction>;
  auto* const tickets = reduce_tickets.in<Tickets>(scratch.memory());
  auto* const statuses = reduce_statuses.in<Status>(scratch.memory());
  if (scratch.starts_zeroed()) {
    launcher.launch(kernel, grid, values, count, reduction, /*follows_zeroing=*/false, tickets,
                    statuses);
  } else {
    launcher.zero_and_launch(scratch.memory(),
                             reduce_statuses.offset + grid.blocks * sizeof(Status), kernel, grid,
                             values, count, reduction, /*follows_zeroing=*/true, tickets, statuses);
  }
  return launcher.status();
}

// `written` is what the reduction's finish() writes.
template <class Policy, class Iterator, class Count, class Reduction>
cudaError_t launch_reduction(Iterator values, const Count& count, const Reduction& reduction,
                             const Span& written, Scratch scratch) {
  static_assert(Policy::single_block_threads >= 32 && Policy::block_threads >= 32 &&
                    Policy::single_block_loads >= 1 && Policy::loads_per_thread >= 1 &&
                    Policy::max_blocks >= 1,
                "A reduce policy needs at least one warp, one load and one block.");
  if (count.bound >= Span::too_long) return cudaErrorInvalidValue;
  const cudaError_t status =
      scratch.prepare({reduction_scratch_bytes, ScratchState::zeroed},
                      {detail::span_of(values, count.bound), count.span()}, {written});
  if (status != cudaSuccess) return status;

  if constexpr (std::is_pointer_v<Iterator> && is_packable<ValueOf<Iterator>>) {
    if (is_aligned(values, pack_bytes)) {
      return detail::launch_reading<Policy, Reading::aligned>(values, count, reduction, scratch);
    }
  }
  constexpr Reading how = !Reduction::is_exact       ? Reading::same_packs
                          : has_boundaries<Iterator> ? Reading::after_head
                                                     : Reading::striped;
  return detail::launch_reading<Policy, how>(values, count, reduction, scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
