// The host's side of the segmented sort: checks the call, and enqueues each stage that a segment
// can need.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/offsets.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/sorting/arguments.cuh"
#include "warpbook/detail/sorting/launch.cuh"
#include "warpbook/device/detail/segmented_sort/split.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail::segmented_sort {

inline RowOffsets offsets_of(const EqualRows& rows) {
  return {rows.segment_bound(), rows.length()};
}
inline sorting::Lengths lengths_of(const EqualRows& rows) { return {rows.length(), rows.length()}; }

template <class Offset>
OffsetsView<Offset> offsets_of(const RaggedSegments<Offset>& segments) {
  return OffsetsView<Offset>(segments);
}

template <class Offset>
sorting::Lengths lengths_of(const RaggedSegments<Offset>& segments) {
  return {0, segments.item_bound()};
}

template <class Policy, class Key, class Value, class Segments>
constexpr sorting::ScratchParts scratch_parts(const Segments& segments) {
  sorting::require_types<Policy, Key, Value>();
  require_segments<Segments>();
  using Bits = Unsigned<sizeof(Key)>;
  using Moved = sorting::ValueBits<Value>;
  const std::uint64_t items = std::min(segments.item_bound(), sorting::most_items);
  const sorting::ListRoom room = sorting::list_room<Bits>(
      items, segments.segment_bound(), sorting::PassTiles<Policy, Bits, Moved>::smallest);
  // The single pass of one-byte keys goes straight to the output.
  return sorting::scratch_parts<Bits, Moved>(sizeof(sorting::ListCounters), room, 0,
                                             sizeof(Key) > 1 ? items : 0);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Passed, class Order, class Key, class Value, class Segments>
void launch_stages(Launcher& launcher, const sorting::Arrays<Key, Value>& arrays,
                   const Segments& segments, const Order& order, const sorting::ScratchParts& parts,
                   void* scratch) {
  using Tiles = sorting::PassTiles<Policy, Key, Passed>;
  const std::size_t shared_bytes =
      std::min(launcher.most_shared_bytes(), Policy::most_shared_bytes);
  const bool is_large =
      sorting::takes_large_tiles<Policy, Order, Passed>(arrays.bound, shared_bytes);
  auto* const counters = static_cast<sorting::ListCounters*>(scratch);
  const sorting::Lists lists = sorting::make_lists<Key, Value>(
      parts, scratch, counters, shared_bytes, is_large ? Tiles::Large::size : Tiles::Medium::size,
      sorting::longest_short_segment);

  auto offsets = segmented_sort::offsets_of(segments);
  constexpr int threads = split_warps * warp_threads;
  const std::uint64_t blocks =
      std::min(divide_up(segments.segment_bound(), threads),
               split_blocks_per_multiprocessor * launcher.multiprocessors());
  launcher.zero_and_launch(counters, sizeof(*counters),
                           split_by_length<Order, Value, decltype(offsets)>, {blocks, threads},
                           arrays, offsets, lists, order);
  if (!sorting::sort_listed_pieces(launcher, arrays, lists, lengths_of(segments), order)) return;

  auto* const words = parts.look_back.in<std::uint64_t>(scratch);
  if (is_large) {
    sorting::sort_in_passes<Policy, typename Tiles::Large, Passed>(
        launcher, arrays, lists.long_segments, order, &counters->progress, words);
  } else {
    sorting::sort_in_passes<Policy, typename Tiles::Medium, Passed>(
        launcher, arrays, lists.long_segments, order, &counters->progress, words);
  }
}

template <class Policy, sorting::Form Kind, class Key, class Value, class Segments>
cudaError_t check_and_sort(const sorting::Call<Kind, Key, Value>& call, const Segments& segments,
                           Scratch scratch) {
  if constexpr (require_segments<Segments>()) {
    const std::uint64_t items = segments.item_bound();
    const std::uint64_t longest = lengths_of(segments).longest;
    if (!call.is_in_range(items, longest)) return cudaErrorInvalidValue;
    if (items == 0 || segments.segment_bound() == 0) return cudaSuccess;
    if (segments.segment_bound() > sorting::most_items) return cudaErrorInvalidValue;
    const sorting::ScratchParts parts = scratch_parts<Policy, Key, Value>(segments);
    const auto offsets = segmented_sort::offsets_of(segments);
    const cudaError_t status =
        call.prepare(scratch, parts, items, offsets.count_span(), offsets.span());
    if (status != cudaSuccess) return status;

    Launcher launcher(scratch.stream());
    void* const memory = sorting::first_line_of(scratch.memory());
    call.with_passed_value(longest, [&](auto value) {
      segmented_sort::launch_stages<Policy, decltype(value)>(
          launcher, call.arrays(parts, memory, items), segments, call.order(), parts, memory);
    });
    return launcher.status();
  } else {
    return cudaErrorInvalidValue;
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::segmented_sort
