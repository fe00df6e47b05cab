// Writes the keys that pass their segment's cut, in the input's order.
//
// The sieve has marked the batches that may hold one, so for a small share of the keys, little is
// read again. A look-back tells each tile how many better keys and how many ties came before it.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/look_back.cuh"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/top_k/large_k.cuh"
#include "warpbook/detail/top_k/search.cuh"

namespace warpbook::detail::top_k {

struct Tally {
  std::uint64_t better;
  std::uint64_t ties;

  __device__ Tally operator+(const Tally& other) const {
    return {better + other.better, ties + other.ties};
  }
};

// In scratch. The tickets and the nodes start at zero.
struct FilterState {
  WorkList work;
  Tickets* tickets;
  LookBackNode<Tally>* nodes;
  std::uint64_t max_tiles;  // Only bad offsets can list more.
};

// One warp's share of a tile: `cut.steps` warp tiles in a row.
template <class Iterator, class Order>
class WarpFilter {
  using Key = typename Order::Key;
  using Word = typename Order::Word;
  static constexpr int warps = filter_threads / warp_threads;
  static constexpr int step_size = warp_tile_size<Key>;
  static constexpr int max_waiting = 128;  // Results that wait for those of the next round.

 public:
  __device__ __forceinline__ WarpFilter(const Input<Iterator>& input, const Cut<Word>& cut,
                                        std::uint64_t tile)
      : keys_(input.keys), cut_(cut), range_(input.range_of(cut.items)) {
    const std::uint64_t first_step = (tile * warps + own_warp()) * cut.steps;
    start_ = first_tile_start<Key>(range_) + first_step * step_size;
    unsigned own_marks = 0;  // Lane s has those of step s.
    if (static_cast<int>(own_lane()) < cut.steps &&
        start_ + std::int64_t{step_size} * own_lane() < range_.end) {
      own_marks = cut.marks != nullptr ? cut.marks[first_step + own_lane()] : whole_warp;
    }
    // The marked batches are listed, so that each round has one for every lane.
    for (int step = 0; step < cut.steps; ++step) {
      const unsigned marks = from_lane(own_marks, step);
      if ((marks >> own_lane() & 1U) != 0) {
        marked(batches_ + __popc(marks & ((1U << own_lane()) - 1))) =
            step * warp_threads + own_lane();
      }
      batches_ += __popc(marks);
    }
    __syncwarp();
  }

  // Returns this thread's better keys, and its ties in the upper half.
  __device__ __forceinline__ std::uint64_t compare(const Order& order) const {
    const Entries<WholeBlock, Iterator, Order> entries(
        keys_, {max(range_.begin, start_), min(range_.end, start_ + step_size * cut_.steps)},
        order);
    std::uint64_t counts = 0;
#pragma unroll 1
    for (unsigned slot = own_lane(); slot < batches_; slot += warp_threads) {
      unsigned lower = 0;
      unsigned equal = 0;
      entries.with_batch(marked(slot), [&](const auto& batch) {
        lower = batch.below(cut_.bits);
        equal = batch.valid & ~(batch.above(cut_.bits) | lower);
      });
      masks(slot) = lower | equal << 16U;
      counts += __popc(lower) | static_cast<std::uint64_t>(__popc(equal)) << 32U;
    }
    return counts;
  }

  // The positions gather in shared memory, so that neighbouring lanes write neighbouring slots.
  __device__ __forceinline__ void write(const Tally& before, const Results<Key>& results,
                                        std::uint64_t first_slot) const {
    __shared__ std::uint16_t queues[warps][step_size + max_waiting];
    std::uint16_t* const queue = queues[own_warp()];
    std::uint64_t written = before.better + min(before.ties, cut_.ties);
    unsigned allowed = min(cut_.ties - min(before.ties, cut_.ties), std::uint64_t{1} << 16U);
    unsigned queued = 0;
#pragma unroll 1
    for (unsigned first = 0; first < batches_; first += warp_threads) {
      const unsigned own = first + own_lane();
      const unsigned lower = own < batches_ ? masks(own) & 0xFFFFU : 0;
      const unsigned equal = own < batches_ ? masks(own) >> 16U : 0;
      const Prefix prefix = warp_prefix(__popc(lower) | __popc(equal) << 16U);
      const unsigned ties_before = min(prefix.before >> 16U, allowed);
      unsigned slot = queued + (prefix.before & 0xFFFFU) + ties_before;
      for (unsigned passing = lower | first_ties(equal, allowed - ties_before); passing != 0;
           passing &= passing - 1) {
        queue[slot++] = marked(own) * batch_size<Key> + __ffs(passing) - 1;
      }
      const unsigned ties = min(prefix.total >> 16U, allowed);
      allowed -= ties;
      queued += (prefix.total & 0xFFFFU) + ties;
      if (queued <= max_waiting && first + warp_threads < batches_) continue;

      __syncwarp();
      for (unsigned i = own_lane(); i < queued && written + i < cut_.kept; i += warp_threads) {
        const std::int64_t entry = start_ + queue[i];
        results.write(first_slot + written + i, keys_[entry], entry - range_.begin);
      }
      __syncwarp();
      written += queued;
      queued = 0;
    }
  }

 private:
  __device__ static std::uint16_t& marked(unsigned slot) {
    __shared__ std::uint16_t numbers[warps][max_filter_steps * warp_threads];
    return numbers[own_warp()][slot];
  }

  // Of a marked batch's better keys, and in the upper half of its ties.
  __device__ static unsigned& masks(unsigned slot) {
    __shared__ unsigned words[warps][max_filter_steps * warp_threads];
    return words[own_warp()][slot];
  }

  KeyArray<Iterator> keys_;
  const Cut<Word>& cut_;
  Range range_;
  std::int64_t start_;
  unsigned batches_ = 0;  // That are marked.
};

// The tally of all the segment's keys before this thread's warp.
__device__ __forceinline__ Tally tally_before_warp(WholeBlock& block, std::uint64_t own,
                                                   const LookBackTree<Tally>& tree) {
  __shared__ Tally earlier[max_look_back_steps<Tally>];
  const auto add = [](const Tally& a, const Tally& b) { return a + b; };
  const auto unpacked = [](std::uint64_t both) { return Tally{both & 0xFFFFFFFFU, both >> 32U}; };
  const WholeBlock::WidePrefix prefix = block.wide_prefix(own);
  if (own_warp() == 0) tree.post(unpacked(prefix.total), tree.tile == tree.first_tile, add);
  const LookedBack found = look_back_into<filter_threads / warp_threads>(earlier, tree, add);
  Tally before = unpacked(from_lane(prefix.before, 0));
  for (unsigned step = 0; step < found.totals; ++step) before = before + earlier[step];
  return before;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Order>
__global__ void __launch_bounds__(filter_threads, 4)
    filter_by_cuts(Input<Iterator> input, Segments segments, Order order,
                   const Cut<typename Order::Word>* cuts, FilterState state,
                   const __grid_constant__ Slots<typename Order::Key> slots, bool has_empty_slots) {
  __shared__ unsigned ticket;
  WholeBlock block;
  wait_for_previous_kernel();
  const unsigned tiles = min(state.work.tiles(), state.max_tiles);
  for (bool may_draw = blockIdx.x<tiles; may_draw; may_draw = tiles> gridDim.x) {
    if (threadIdx.x == 0) ticket = state.tickets->draw();
    __syncthreads();
    const unsigned tile = ticket;
    if (tile >= tiles) break;

    const WorkItem item = state.work.item_of(tile);
    const Cut<typename Order::Word> cut = cuts[item.first_job];
    const WarpFilter<Iterator, Order> filter(input, cut, tile - item.first_tile);
    const Tally before = tally_before_warp(block, filter.compare(order),
                                           {state.nodes, tiles, tiles <= max_flat_tiles<Tally>,
                                            tile, static_cast<unsigned>(item.first_tile)});
    filter.write(before, slots.results, slots.of(item.first_job, cut.items).begin);
  }
  if (has_empty_slots) top_k::write_empty_slots(segments, order, slots);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
