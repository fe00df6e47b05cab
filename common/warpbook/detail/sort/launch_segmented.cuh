// The host's side of the segmented sort: checks the call, and enqueues each stage that a segment
// can need.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/offsets.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/sort/arguments.cuh"
#include "warpbook/detail/sort/launch_stages.cuh"
#include "warpbook/detail/sort/split.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail::sort {

inline Lengths lengths_of(const EqualRows& rows) { return {rows.length(), rows.length()}; }

template <class Offset>
Lengths lengths_of(const RaggedSegments<Offset>& segments) {
  return {0, segments.item_bound()};
}

template <class Policy, class Key, class Value, class Segments>
constexpr ScratchLayout segmented_scratch_layout(const Segments& segments) {
  require_types<Policy, Key, Value>();
  require_segments<Segments>();
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = ValueBits<Value>;
  std::uint64_t items = std::min(segments.item_bound(), max_items);
  if constexpr (std::is_same_v<Segments, EqualRows>) {
    // Rows that fit one block never lie in the spare arrays, so those need no room for gaps.
    if (segments.length() <= ThreadGroups<Bits>::Block::size) {
      items = std::min(items, checked_size(segments.segment_bound(), segments.length()));
    }
  }
  const ListCapacity capacity =
      list_capacity<Bits>(items, segments.segment_bound(), PassTiles<Policy, Bits, Moved>::smallest,
                          most_items_without_merging);
  // The single pass of one-byte keys goes straight to the output.
  return scratch_layout<Bits, Moved>(sizeof(ListCounters), capacity, 0,
                                     sizeof(Key) > 1 ? items : 0);
}

// Up to this many, it is quicker for every stage to look at every segment than to list them.
inline constexpr std::uint64_t few_segments = 1024;

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Order, class Value>
class SegmentedSort {
  using Key = typename Order::Key;
  using Groups = ThreadGroups<Key>;

 public:
  template <class Segments>
  SegmentedSort(cudaStream_t stream, const Arrays<Key, Value>& arrays, const Segments& segments,
                const Order& order)
      : launcher_(stream),
        arrays_(arrays),
        offsets_(segments),
        segments_(segments.segment_bound()),
        lengths_(lengths_of(segments)),
        order_(order),
        shared_bytes_(std::min(launcher_.max_shared_bytes(), Policy::most_shared_bytes)),
        largest_group_(largest_group_size<Key, Value>(shared_bytes_)) {}

  [[nodiscard]] cudaError_t status() const { return launcher_.status(); }

  template <class Carried>
  void enqueue(const ScratchLayout& layout, void* scratch) {
    using Tiles = PassTiles<Policy, Key, Carried>;
    const bool is_large = takes_large_tiles<Policy, Order, Carried>(arrays_.bound, shared_bytes_);
    const bool is_direct = are_rows() || segments_ <= few_segments;
    auto* const counters = static_cast<ListCounters*>(scratch);
    Lists lists = make_lists<Key, Value>(layout, scratch, counters, shared_bytes_,
                                         is_large ? Tiles::Large::size : Tiles::Medium::size,
                                         is_direct ? largest_group_ : longest_short_segment);
    if (arrays_.bound <= most_items_without_merging && largest_group_ == Groups::Big::size) {
      lists.longest[for_merging] = largest_group_;
    }

    split(lists, counters);
    if (is_direct) sort_tiles_directly();
    if (!sort_listed_work(launcher_, arrays_, lists, lengths_, order_)) return;
    auto* const words = layout.look_back.in<std::uint64_t>(scratch);
    if (is_large) {
      launch_passes<Policy, typename Tiles::Large, Carried>(launcher_, arrays_, lists.long_segments,
                                                            order_, &counters->progress, words);
    } else {
      launch_passes<Policy, typename Tiles::Medium, Carried>(
          launcher_, arrays_, lists.long_segments, order_, &counters->progress, words);
    }
  }

 private:
  [[nodiscard]] bool are_rows() const { return lengths_.shortest == lengths_.longest; }

  void split(const Lists& lists, ListCounters* counters) {
    const bool lists_any = lengths_.longest > lists.longest_unlisted;
    if (!lists_any && lengths_.shortest > longest_short_segment) return;

    const std::uint64_t most_blocks = split_blocks_per_multiprocessor * launcher_.multiprocessors();
    const std::uint64_t warps =
        std::min(segments_, arrays_.bound / warp_threads + segments_ / warp_threads + 1);
    Grid grid{std::min(cuda::ceil_div<std::uint64_t>(warps, split_warps), most_blocks),
              split_warps * warp_threads};
    SplitJob job{offsets_, lists, nullptr};
    const auto kernel = split_by_length<Order, Value>;
    if (lists_any && segments_ > few_segments) {
      return launcher_.zero_and_launch(counters, sizeof(*counters), kernel, grid, arrays_, job,
                                       order_);
    }
    if (lists_any) {
      job.counters_to_zero = counters;
      ++grid.blocks;
    }
    launcher_.launch(kernel, grid, arrays_, job, order_);
  }

  // Each group takes the lengths that the smaller ones leave. More threads end sooner, so a group
  // is left out where a larger one can take all the segments at once, or where their lengths are
  // unknown.
  void sort_tiles_directly() {
    unsigned too_short = longest_short_segment;
    const auto sort = [&](auto group, bool is_wanted) {
      using Group = decltype(group);
      if (!is_wanted || lengths_.longest <= too_short || lengths_.shortest > Group::size) return;
      launch_tile_sort<Group>(launcher_, arrays_, {{}, offsets_, too_short, Group::size, false},
                              segments_, order_);
      too_short = Group::size;
    };
    const bool has_big = largest_group_ == Groups::Big::size;
    const bool are_many_rows = are_rows() && segments_ > Groups::Block::blocks_per_multiprocessor *
                                                             launcher_.multiprocessors();
    const bool suits_big = has_big && segments_ <= launcher_.multiprocessors() &&
                           lengths_.longest > Groups::Block::size / 2;
    sort(typename Groups::Warp{}, are_many_rows);
    sort(typename Groups::TwoWarps{}, are_many_rows);
    sort(typename Groups::Block{}, !suits_big);
    sort(typename Groups::Big{}, has_big);
  }

  Launcher launcher_;
  Arrays<Key, Value> arrays_;
  AnyOffsets offsets_;
  std::uint64_t segments_;
  Lengths lengths_;
  Order order_;
  std::size_t shared_bytes_;
  unsigned largest_group_;
};

template <class Policy, class Call, class Segments, class Key = typename Call::Key,
          class Value = typename Call::Value>
cudaError_t check_and_sort_segments(const Call& call, const Segments& segments, Scratch scratch) {
  if constexpr (require_segments<Segments>()) {
    const std::uint64_t items = segments.item_bound();
    const std::uint64_t longest = lengths_of(segments).longest;
    if (!call.is_in_range(items, longest)) return cudaErrorInvalidValue;
    if (items == 0 || segments.segment_bound() == 0) return cudaSuccess;
    if (segments.segment_bound() > max_items) return cudaErrorInvalidValue;
    const ScratchLayout layout = segmented_scratch_layout<Policy, Key, Value>(segments);
    Span count{};
    Span offsets{};
    if constexpr (is_ragged<Segments>) {
      count = OffsetsView(segments).count_span();
      offsets = OffsetsView(segments).span();
    }
    const cudaError_t status = call.prepare(scratch, layout, items, count, offsets);
    if (status != cudaSuccess) return status;

    void* const memory = first_line_of(scratch.memory());
    Staging staging(memory, layout.spare_values, items, {AnyOffsets(segments), CountOnHost{items}},
                    scratch.stream());
    const auto arrays = call.arrays(layout, memory, items, staging);
    if (staging.status() != cudaSuccess) return staging.status();
    SegmentedSort<Policy, OrderOf<Key>, ValueBits<Value>> sort(scratch.stream(), arrays, segments,
                                                               call.order());
    call.with_carried_value(
        longest, [&](auto value) { sort.template enqueue<decltype(value)>(layout, memory); });
    return sort.status();
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
