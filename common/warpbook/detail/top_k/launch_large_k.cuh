// Enqueues the selection, the filter and the sort for a k above 2,048.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/radix_select/launch.cuh"
#include "warpbook/detail/top_k/filter.cuh"
#include "warpbook/detail/top_k/scratch.cuh"

namespace warpbook::detail::top_k {
inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Key, class Index, class Iterator, class Segments, class Order>
class LargeK {
  using Bits = typename Order::Key;
  using Word = typename Order::Word;

 public:
  LargeK(const Input<Iterator>& input, const Segments& segments, const Order& order,
         const Results<Bits>& results, const Scratch& scratch)
      : input_(input),
        segments_(segments),
        shape_(top_k::shape_of(segments.bounds())),
        order_(order),
        results_(results),
        layout_(segments.bounds(), shape_, results.slots()),
        memory_(first_line_of(scratch.memory())),
        stream_(scratch.stream()),
        launcher_(stream_) {}

  cudaError_t take_unsorted() {
    select_and_filter({results_, false, false, 0});
    return launcher_.status();
  }

  cudaError_t take_sorted(Key* top_keys, Index* indices, SortOrder direction) {
    select_and_filter(slots_in(layout_.unsorted));
    if (launcher_.status() != cudaSuccess) return launcher_.status();
    if (!has_empty_slots()) return sort_into(top_keys, indices, direction);

    const cudaError_t status =
        sort_into(layout_.sorted.keys.template in<Key>(memory_),
                  layout_.sorted.indices.template in<Index>(memory_), direction);
    if (status != cudaSuccess) return status;
    const Grid grid = grid_for(shape_.segments * results_.slots() / 4, copy_threads);
    launcher_.launch(copy_sorted<Segments, Bits>, grid, segments_, slots_in(layout_.sorted),
                     results_);
    return launcher_.status();
  }

 private:
  [[nodiscard]] bool has_empty_slots() const {
    return !segments_.has_known_lengths() || results_.ks.is_on_device();
  }

  [[nodiscard]] Slots<Bits> slots_in(const PairRegions& regions) const {
    Results<Bits> staged = results_;
    staged.keys = regions.keys.in<Bits>(memory_);
    staged.indices = AnyIndices(regions.indices.in<Index>(memory_));
    return {staged, true, layout_.mirrors_input, shape_.segments};
  }

  void select_and_filter(const Slots<Bits>& slots) {
    auto* const counters = layout_.filter_counters.template in<FilterCounters>(memory_);
    auto* const cuts = layout_.cuts.template in<Cut<Word>>(memory_);
    const FilterState state{
        WorkList(&counters->work, layout_.filter_work.template in<WorkItem>(memory_)),
        &counters->tickets, layout_.nodes.template in<LookBackNode<Tally>>(memory_),
        layout_.max_tiles};
    const KthKeyRequest<Segments, Bits, Word> request{segments_, results_, input_.lead, cuts,
                                                      state.work};
    const float share = static_cast<float>(results_.slots()) / (shape_.longest() + 1);
    radix_select::launch_rounds<Policy>(launcher_, input_, segments_, order_, request,
                                        layout_.jobs.template in<Order>(memory_, false),
                                        rounds_for<Policy>(shape_.longest(), share),
                                        layout_.zeroed_bytes());

    const auto kernel = filter_by_cuts<Iterator, Segments, Order>;
    const std::uint64_t useful =
        std::max(layout_.max_tiles, shape_.segments * results_.slots() / sieve_tile_size<Bits>);
    launcher_.launch_overlapping(
        kernel,
        {std::min(launcher_.resident_blocks(kernel, filter_threads), useful), filter_threads},
        input_, segments_, order_, cuts, state, slots, has_empty_slots());
  }

  // The sort is stable, and the filter kept the input's order, so a tie goes to the lower index.
  cudaError_t sort_into(Key* top_keys, Index* indices, SortOrder direction) const {
    const Key* const keys = layout_.unsorted.keys.template in<Key>(memory_);
    const Index* const values = layout_.unsorted.indices.template in<Index>(memory_);
    void* const scratch = layout_.sort.template in<char>(memory_);
    const auto sort_each = [&](const auto& segments) {
      return warpbook::segmented_sort_pairs(keys, values, segments, top_keys, indices, {direction},
                                            scratch, layout_.sort.bytes, stream_);
    };
    if (layout_.mirrors_input) return sort_each(segments_.bounds());
    if (shape_.segments > 1) return sort_each(EqualRows(shape_.segments, results_.slots()));
    return warpbook::radix_sort_pairs(keys, values, results_.slots(), top_keys, indices,
                                      {direction}, scratch, layout_.sort.bytes, stream_);
  }

  Input<Iterator> input_;
  Segments segments_;
  Shape shape_;
  Order order_;
  Results<Bits> results_;
  LargeKLayout<Key> layout_;
  void* memory_;
  cudaStream_t stream_;
  Launcher launcher_;
};

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
