// The two kernels behind warpbook::reduce. A call launches one of them, once.
#pragma once

#include <cstdint>

#include "warpbook/device/detail/mailbox.cuh"
#include "warpbook/device/detail/reduce_tile.cuh"

namespace warpbook::detail {

// For an input of at most one tile. Such a launch is all latency, so it does nothing else.
template <int Threads, int Loads, bool Aligned, class T, class Result, class Op>
__global__ void __launch_bounds__(Threads)
    reduce_in_one_block(const T* values, unsigned count, Result* result, Op op, Result identity) {
  const Result share = reduce_share_of_tile<Threads, Loads, Aligned>(values, count, op, identity);
  const Result total = reduce_across_block<Threads>(share, op);
  if (threadIdx.x == 0) *result = total;
}

// Each block reduces every gridDim.x-th tile and posts its total; the block that started last then
// collects them. It cannot deadlock, however small or busy the GPU: when the last ticket is drawn,
// every other block is already running, and none of those waits for anything.
template <int Threads, int Loads, bool Aligned, class T, class Result, class Op>
__global__ void __launch_bounds__(Threads)
    reduce_in_grid(const T* values, std::uint64_t count, Result* result, Op op, Result identity,
                   unsigned* tickets, Mailbox<Result>* mailboxes) {
  // Drawn first, so that the loads hide its latency. The last draw wraps the counter back to zero.
  const unsigned last_ticket = gridDim.x - 1;
  const unsigned ticket = threadIdx.x == 0 ? atomicInc(tickets, last_ticket) : ~0U;

  constexpr std::uint64_t tile = tile_size<T, Threads, Loads>;
  Result total = identity;
#pragma unroll 1
  for (std::uint64_t first = blockIdx.x * tile; first < count; first += gridDim.x * tile) {
    const auto in_tile = static_cast<unsigned>(count - first < tile ? count - first : tile);
    total = op(total, reduce_share_of_tile<Threads, Loads, Aligned>(values + first, in_tile, op,
                                                                    identity));
  }
  total = reduce_across_block<Threads>(total, op);
  if (threadIdx.x == 0) mailboxes[blockIdx.x].post(total);
  if (__syncthreads_or(ticket == last_ticket) == 0) return;

  // In order of block index, not of arrival, so that floats round the same way on every run.
  total = identity;
#pragma unroll 1
  for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) {
    total = op(total, mailboxes[block].take());
  }
  total = reduce_across_block<Threads>(total, op);
  if (threadIdx.x == 0) *result = total;
}

}  // namespace warpbook::detail
