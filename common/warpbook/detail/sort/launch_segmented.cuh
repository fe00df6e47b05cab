// The host's side of the segmented sort: checks the call, and enqueues each stage that a segment
// can need.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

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

inline RowOffsets offsets_of(const EqualRows& rows) {
  return {rows.segment_bound(), rows.length()};
}
inline Lengths lengths_of(const EqualRows& rows) { return {rows.length(), rows.length()}; }

template <class Offset>
OffsetsView<Offset> offsets_of(const RaggedSegments<Offset>& segments) {
  return OffsetsView<Offset>(segments);
}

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
  const std::uint64_t items = std::min(segments.item_bound(), max_items);
  const ListCapacity capacity = list_capacity<Bits>(items, segments.segment_bound(),
                                                    PassTiles<Policy, Bits, Moved>::smallest);
  // The single pass of one-byte keys goes straight to the output.
  return scratch_layout<Bits, Moved>(sizeof(ListCounters), capacity, 0,
                                     sizeof(Key) > 1 ? items : 0);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Carried, class Order, class Key, class Value, class Segments>
void launch_segment_stages(Launcher& launcher, const Arrays<Key, Value>& arrays,
                           const Segments& segments, const Order& order,
                           const ScratchLayout& layout, void* scratch) {
  using Tiles = PassTiles<Policy, Key, Carried>;
  const std::size_t shared_bytes = std::min(launcher.max_shared_bytes(), Policy::most_shared_bytes);
  const bool is_large = takes_large_tiles<Policy, Order, Carried>(arrays.bound, shared_bytes);
  auto* const counters = static_cast<ListCounters*>(scratch);
  const Lists lists = make_lists<Key, Value>(layout, scratch, counters, shared_bytes,
                                             is_large ? Tiles::Large::size : Tiles::Medium::size,
                                             longest_short_segment);

  auto offsets = offsets_of(segments);
  constexpr int threads = split_warps * warp_threads;
  const std::uint64_t blocks =
      std::min(cuda::ceil_div<std::uint64_t>(segments.segment_bound(), threads),
               split_blocks_per_multiprocessor * launcher.multiprocessors());
  launcher.zero_and_launch(counters, sizeof(*counters),
                           split_by_length<Order, Value, decltype(offsets)>, {blocks, threads},
                           arrays, offsets, lists, order);
  if (!sort_listed_work(launcher, arrays, lists, lengths_of(segments), order)) return;

  auto* const words = layout.look_back.in<std::uint64_t>(scratch);
  if (is_large) {
    launch_passes<Policy, typename Tiles::Large, Carried>(launcher, arrays, lists.long_segments,
                                                          order, &counters->progress, words);
  } else {
    launch_passes<Policy, typename Tiles::Medium, Carried>(launcher, arrays, lists.long_segments,
                                                           order, &counters->progress, words);
  }
}

template <class Policy, Form Kind, class Key, class Value, class Segments>
cudaError_t check_and_sort_segments(const Call<Kind, Key, Value>& call, const Segments& segments,
                                    Scratch scratch) {
  if constexpr (require_segments<Segments>()) {
    const std::uint64_t items = segments.item_bound();
    const std::uint64_t longest = lengths_of(segments).longest;
    if (!call.is_in_range(items, longest)) return cudaErrorInvalidValue;
    if (items == 0 || segments.segment_bound() == 0) return cudaSuccess;
    if (segments.segment_bound() > max_items) return cudaErrorInvalidValue;
    const ScratchLayout layout = segmented_scratch_layout<Policy, Key, Value>(segments);
    const auto offsets = offsets_of(segments);
    const cudaError_t status =
        call.prepare(scratch, layout, items, offsets.count_span(), offsets.span());
    if (status != cudaSuccess) return status;

    Launcher launcher(scratch.stream());
    void* const memory = first_line_of(scratch.memory());
    call.with_carried_value(longest, [&](auto value) {
      launch_segment_stages<Policy, decltype(value)>(launcher, call.arrays(layout, memory, items),
                                                     segments, call.order(), layout, memory);
    });
    return launcher.status();
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
