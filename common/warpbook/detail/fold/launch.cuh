// Chooses how a fold reads its values and which kernel it takes, and enqueues it.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/build.h"
#include "warpbook/detail/fold/kernels.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/spans.h"

namespace warpbook::detail {

// Tickets, then a mailbox for each block. A fold leaves them all zeroed.
inline constexpr ScratchPart fold_tickets{0, sizeof(Tickets)};
inline constexpr ScratchPart fold_mailboxes = fold_tickets.then(32768);
inline constexpr std::size_t fold_scratch_bytes = fold_mailboxes.end();
static_assert(fold_scratch_bytes <= zeroed_scratch_bytes);

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, Reading How, class Iterator, class Count, class Fold>
cudaError_t launch_fold_reading(Iterator values, const Count& count, const Fold& fold,
                                const Scratch& scratch) {
  using T = ValueOf<Iterator>;
  using Small = FoldTile<T, How, Policy::single_block_threads, Policy::single_block_loads>;
  using Large = FoldTile<T, How, Policy::block_threads, Policy::loads_per_thread>;
  using Box = Mailbox<typename Fold::Total>;
  Launcher launcher(scratch.stream());
  if (count.bound <= Small::size) {
    launcher.launch(fold_in_one_block<Small, Iterator, Count, Fold>, {1, Small::threads}, values,
                    count, fold);
    return launcher.status();
  }

  constexpr std::uint64_t most_blocks =
      std::min<std::uint64_t>(Policy::max_blocks, fold_mailboxes.bytes / sizeof(Box));
  const Grid grid{std::min(divide_up(count.bound, Large::size), most_blocks), Large::threads};
  const auto kernel = fold_in_grid<Large, Iterator, Count, Fold>;
  auto* const tickets = fold_tickets.in<Tickets>(scratch.memory());
  auto* const boxes = fold_mailboxes.in<Box>(scratch.memory());
  if (scratch.starts_zeroed()) {
    launcher.launch(kernel, grid, values, count, fold, /*follows_zeroing=*/false, tickets, boxes);
  } else {
    launcher.zero_and_launch(scratch.memory(), fold_mailboxes.offset + grid.blocks * sizeof(Box),
                             kernel, grid, values, count, fold, /*follows_zeroing=*/true, tickets,
                             boxes);
  }
  return launcher.status();
}

// `written` is what the fold's finish() writes.
template <class Policy, class Iterator, class Count, class Fold>
cudaError_t launch_fold(Iterator values, const Count& count, const Fold& fold, const Span& written,
                        Scratch scratch) {
  static_assert(Policy::single_block_threads >= 32 && Policy::block_threads >= 32 &&
                    Policy::single_block_loads >= 1 && Policy::loads_per_thread >= 1 &&
                    Policy::max_blocks >= 1,
                "A reduce policy needs at least one warp, one load and one block.");
  if (count.bound >= Span::too_long) return cudaErrorInvalidValue;
  const cudaError_t status =
      scratch.prepare({fold_scratch_bytes, ScratchState::zeroed},
                      {detail::span_of(values, count.bound), count.span()}, {written});
  if (status != cudaSuccess) return status;

  if constexpr (std::is_pointer_v<Iterator> && is_packable<ValueOf<Iterator>>) {
    if (is_aligned(values, pack_bytes)) {
      return detail::launch_fold_reading<Policy, Reading::aligned>(values, count, fold, scratch);
    }
  }
  constexpr Reading how = !Fold::is_exact            ? Reading::same_packs
                          : has_boundaries<Iterator> ? Reading::after_head
                                                     : Reading::striped;
  return detail::launch_fold_reading<Policy, how>(values, count, fold, scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
