// The two kernels that reduce an array into one total. A call launches one of them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/core/tile_status.cuh"
#include "warpbook/detail/reduce/tile.cuh"

namespace warpbook::detail {

// A TileStatus has twice its value's size, and the scratch would hold too few of a wide one to fill
// a GPU. This has no marks, so it is for the block that finishes last.
template <class Total>
class BareTotal {
 public:
  __device__ void post(const Total& total) { memcpy(words_, &total, sizeof(Total)); }

  __device__ Total take() {
    Total total;
    memcpy(static_cast<void*>(&total), words_, sizeof(Total));
    *this = {};
    return total;
  }

 private:
  std::uint64_t words_[(sizeof(Total) + 7) / 8];
};

template <class Total>
inline constexpr bool is_wide_total = sizeof(Total) > 32;
template <class Total>
using BlockTotal = std::conditional_t<is_wide_total<Total>, BareTotal<Total>, TileStatus<Total>>;

// Where the first tile starts. Block 0 takes the values before that into its totals.
template <class Tile, class Iterator, class Reduction>
__device__ __forceinline__ std::uint64_t reduce_head(Iterator values, std::uint64_t count,
                                                     Reduction& reduction,
                                                     typename Reduction::Total& total) {
  if constexpr (Tile::reading == Reading::after_head) {
    const std::uint64_t head = detail::packed_range(values, count).head;
    if (blockIdx.x == 0 && threadIdx.x < head) {
      total = reduction.of_pack(detail::load_pack<false, 1>(values + threadIdx.x), threadIdx.x);
    }
    return head;
  } else {
    return 0;
  }
}

inline namespace WARPBOOK_DETAIL_BUILD {

// For an input of at most one tile. Such a launch is all latency, so it does nothing else.
template <class Tile, class Iterator, class Count, class Reduction>
__global__ void __launch_bounds__(Tile::threads)
    reduce_in_one_block(Iterator values, Count counted, Reduction reduction) {
  const std::uint64_t count = counted.read();
  auto head_total = reduction.identity;
  const std::uint64_t first = detail::reduce_head<Tile>(values, count, reduction, head_total);
  auto total = detail::reduce_share_of_tile<Tile>(values, first,
                                                  static_cast<unsigned>(count - first), reduction);
  if constexpr (Tile::reading == Reading::after_head) total = reduction.op(head_total, total);
  total = detail::reduce_across_block<Tile::threads>(total, reduction.op);
  if (threadIdx.x == 0) reduction.finish(total);
}

// Each block reduces every gridDim.x-th tile and posts its total; the block that started last then
// collects them. It cannot deadlock, however small or busy the GPU: when the last ticket is drawn,
// every other block is already running, and none of those waits for anything. Wide totals
// are collected by the block that finishes last, which waits for none.
template <class Tile, class Iterator, class Count, class Reduction>
__global__ void __launch_bounds__(Tile::threads)
    reduce_in_grid(Iterator values, Count counted, Reduction reduction, bool follows_zeroing,
                   Tickets* tickets, BlockTotal<typename Reduction::Total>* statuses) {
  constexpr std::uint64_t tile = Tile::size;
  const std::uint64_t count = counted.read();
  unsigned blocks = gridDim.x;
  if constexpr (std::is_same_v<Count, CountOnDevice>) {
    blocks = min(count / tile + 1, std::uint64_t{gridDim.x});
    if (blockIdx.x >= blocks) return;
  }
  // Drawn first if it can be, so that the loads hide its latency.
  constexpr bool draws_ticket = !is_wide_total<typename Reduction::Total>;
  unsigned ticket =
      draws_ticket && !follows_zeroing && threadIdx.x == 0 ? tickets->draw_once(blocks) : ~0U;

  auto total = reduction.identity;
  std::uint64_t first =
      detail::reduce_head<Tile>(values, count, reduction, total) + blockIdx.x * tile;
  if constexpr (!Tile::is_aligned) {
    // With no test between them, an iterator's loads are all issued before the first is used.
#pragma unroll 1
    for (; first + tile <= count; first += gridDim.x * tile) {
      total = reduction.op(
          total, detail::reduce_share_of_tile<Tile, true>(values, first, Tile::size, reduction));
    }
  }
#pragma unroll 1
  for (; first < count; first += gridDim.x * tile) {
    const auto in_tile = static_cast<unsigned>(count - first < tile ? count - first : tile);
    total =
        reduction.op(total, detail::reduce_share_of_tile<Tile>(values, first, in_tile, reduction));
  }
  if (follows_zeroing) {
    wait_for_previous_kernel();
    if (draws_ticket && threadIdx.x == 0) ticket = tickets->draw_once(blocks);
  }
  total = detail::reduce_across_block<Tile::threads>(total, reduction.op);
  if (blocks == 1) {
    if (threadIdx.x == 0) reduction.finish(total);
    return;
  }
  if (threadIdx.x == 0) statuses[blockIdx.x].post(total);
  if (draws_ticket ? __syncthreads_or(ticket == blocks - 1) == 0
                   : !tickets->is_last_to_finish(blocks)) {
    return;
  }

  // In order of block index, not of arrival, so that floats round the same way on every run.
  total = reduction.identity;
#pragma unroll 1
  for (unsigned block = threadIdx.x; block < blocks; block += Tile::threads) {
    total = reduction.op(total, statuses[block].take());
  }
  total = detail::reduce_across_block<Tile::threads>(total, reduction.op);
  if (threadIdx.x == 0) reduction.finish(total);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail
