// warpbook::top_k and segmented_top_k: the k largest or smallest keys of an array, of each row or
// of each ragged segment, in order and with their indices.
//
// Result    Exactly the first k of warpbook's stable sort, which descends for the largest. So a tie
//           goes to the lower index, and every run agrees.
// Keys      The types and the order of warpbook/device/radix_sort.cuh, from a pointer or a
//           random-access iterator. So all NaNs are equal, and are the largest keys.
// Count     An integer up to 2^40, or a DeviceCount with such a bound.
// Segments  EqualRows or RaggedSegments, from warpbook/segments.h.
// k         From 0 to the count, its bound or the rows' length. For ragged segments, any k.
// Slots     Each segment has k, in both outputs. One with fewer keys gives its last slots the key 0
//           and the index -1. filled[s] is how many keys segment s gave; `filled` may be null.
// Indices   From the start of the segment. Their type is a signed integer of 32 or 64 bits that
//           holds the length of a row, or of the whole array if the segments are ragged.
// Scratch   A Workspace. Or top_k_scratch_bytes() of device memory, 8-byte aligned, in any state.
//           For k up to 2,048 that is at most 7% of the input, plus 2 KiB. A larger k may need up
//           to four copies of the input, 18 bytes a key, 16 bytes a segment and 2 MiB. Calls that
//           may run at the same time each need their own, or may HANG THE GPU.
// Aliasing  The input is only read. The outputs and the scratch must overlap nothing else.
// Errors    They return cudaErrorInvalidValue, and enqueue nothing, for too large a k, too many
//           keys for the call or for its indices, too little scratch, a null or misaligned pointer,
//           or an overlap.
//
// They never wait for the host, so they can be captured in a graph. Only a Workspace allocates.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/device/detail/top_k/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

enum class TopK : std::uint8_t { largest, smallest };

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in the
// function that gives its scratch.
struct TopKPolicy {
  // A larger k is refused. At 2,048 or less, a call compiles sooner, since it needs no sort.
  static constexpr std::uint64_t largest_k = std::uint64_t{1} << 40U;

  // The most threads for one segment, unless its k is large enough to keep more busy.
  static constexpr int most_team_threads = 512;

  // A segment with more keys for each of those threads may first be reduced to its groups' best
  // keys.
  static constexpr unsigned most_scanned_per_thread = 32;

  // What one more level of groups costs, as a number of keys that a block could read in that time.
  static constexpr unsigned entries_per_launch = 16384;

  // Past k = 2,048, an input with fewer keys than this for each of the k is sorted whole.
  static constexpr std::uint64_t keys_per_searched_k = 512;
};

// The same on every GPU. For k up to 2,048, it is enough for any smaller k and bounds too.
template <class Key, class Policy = TopKPolicy, class Segments>
constexpr std::size_t segmented_top_k_scratch_bytes(const Segments& segments, std::uint64_t k) {
  detail::require_segments<Segments>();
  return detail::top_k::scratch_parts<Policy, detail::Unsigned<sizeof(Key)>>(segments, k).bytes();
}

template <class Key, class Policy = TopKPolicy>
constexpr std::size_t top_k_scratch_bytes(std::uint64_t count, std::uint64_t k) {
  return segmented_top_k_scratch_bytes<Key, Policy>(EqualRows(1, count), k);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = TopKPolicy, class Iterator, class Count, class Key, class Index>
[[nodiscard]] cudaError_t top_k(Iterator keys, Count count, std::uint64_t k, Key* top_keys,
                                Index* indices, TopK which, Workspace& workspace) {
  return detail::top_k::check_and_take<Policy>(keys, detail::top_k::Rows(detail::count_from(count)),
                                               k, top_keys, indices, nullptr,
                                               which == TopK::largest, workspace);
}

template <class Policy = TopKPolicy, class Iterator, class Count, class Key, class Index>
[[nodiscard]] cudaError_t top_k(Iterator keys, Count count, std::uint64_t k, Key* top_keys,
                                Index* indices, TopK which, void* scratch,
                                std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::top_k::check_and_take<Policy>(
      keys, detail::top_k::Rows(detail::count_from(count)), k, top_keys, indices, nullptr,
      which == TopK::largest, {scratch, scratch_bytes, stream});
}

template <class Policy = TopKPolicy, class Iterator, class Segments, class Key, class Index>
[[nodiscard]] cudaError_t segmented_top_k(Iterator keys, const Segments& segments, std::uint64_t k,
                                          Key* top_keys, Index* indices,
                                          detail::top_k::SameAs<Index>* filled, TopK which,
                                          Workspace& workspace) {
  return detail::top_k::check_and_take<Policy>(keys, detail::top_k::view_of(segments), k, top_keys,
                                               indices, filled, which == TopK::largest, workspace);
}

template <class Policy = TopKPolicy, class Iterator, class Segments, class Key, class Index>
[[nodiscard]] cudaError_t segmented_top_k(Iterator keys, const Segments& segments, std::uint64_t k,
                                          Key* top_keys, Index* indices,
                                          detail::top_k::SameAs<Index>* filled, TopK which,
                                          void* scratch, std::size_t scratch_bytes,
                                          cudaStream_t stream = nullptr) {
  return detail::top_k::check_and_take<Policy>(keys, detail::top_k::view_of(segments), k, top_keys,
                                               indices, filled, which == TopK::largest,
                                               {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
