// warpbook::top_k and segmented_top_k: the k largest or smallest keys of an array, of each row or
// of each ragged segment, in order and with their indices.
// Result    The first k of the stable sort. A tie goes to the lower index, and NaNs are largest.
// Unsorted  The calls of that name give the same keys in the order of the input, which is faster.
// k         One number, or a KPerSegment with one for each segment in device memory.
// Keys      Integers or floats, from a pointer or a random-access iterator.
// Slots     Each segment has k. One with fewer keys gives the rest the key 0 and the index -1.
//           filled[s] is how many keys segment s gave; `filled` may be null.
// Scratch   A Workspace, or top_k_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own, or may HANG THE GPU.
//
// The contract is in docs/primitives/top-k.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/top_k/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/k_per_segment.cuh"
#include "warpbook/quantile_policy.h"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

enum class TopK : std::uint8_t { largest, smallest };

// Tuned on an H100. To change a field, derive from this and name yours in the call, and in the
// function that gives its scratch. The inherited fields apply to a k above 2,048.
struct TopKPolicy : QuantilePolicy {
  // A larger k is refused. At 2,048 or less, a call compiles sooner, since it needs no sort.
  static constexpr std::uint64_t largest_k = std::uint64_t{1} << 40U;

  // The most threads for one segment, unless its k is large enough to keep more busy.
  static constexpr int most_team_threads = 512;

  // A segment with more keys for each of those threads may first be reduced to its subranges' best
  // keys.
  static constexpr unsigned most_scanned_per_thread = 32;

  // What one more level of the tree costs, as a number of keys that a block could read in that
  // time.
  static constexpr unsigned entries_per_launch = 16384;
};

// The same on every GPU. For k up to 2,048, it is enough for any smaller k and bounds too.
template <class Key, class Policy = TopKPolicy, class Segments>
constexpr std::size_t segmented_top_k_scratch_bytes(const Segments& segments, std::uint64_t k) {
  detail::require_segments<Segments>();
  return detail::top_k::scratch_bytes<Policy, Key>(segments, k);
}

template <class Key, class Policy = TopKPolicy>
constexpr std::size_t top_k_scratch_bytes(std::uint64_t count, std::uint64_t k) {
  return segmented_top_k_scratch_bytes<Key, Policy>(EqualRows(1, count), k);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = TopKPolicy, class Iterator, class Count, class Key, class Index>
[[nodiscard]] cudaError_t top_k(Iterator keys, Count count, std::uint64_t k, Key* top_keys,
                                Index* indices, TopK which, Workspace& workspace) {
  return detail::top_k::check_and_take<Policy, true>(
      keys, detail::top_k::Rows(detail::count_from(count)), k, top_keys, indices, nullptr,
      which == TopK::largest, workspace);
}

template <class Policy = TopKPolicy, class Iterator, class Count, class Key, class Index>
[[nodiscard]] cudaError_t top_k(Iterator keys, Count count, std::uint64_t k, Key* top_keys,
                                Index* indices, TopK which, void* scratch,
                                std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::top_k::check_and_take<Policy, true>(
      keys, detail::top_k::Rows(detail::count_from(count)), k, top_keys, indices, nullptr,
      which == TopK::largest, {scratch, scratch_bytes, stream});
}

template <class Policy = TopKPolicy, class Iterator, class Segments, class Key, class Index>
[[nodiscard]] cudaError_t segmented_top_k(Iterator keys, const Segments& segments,
                                          const KPerSegment& k, Key* top_keys, Index* indices,
                                          detail::top_k::SameAs<Index>* filled, TopK which,
                                          Workspace& workspace) {
  return detail::top_k::check_and_take<Policy, true>(keys, detail::top_k::view_of(segments), k,
                                                     top_keys, indices, filled,
                                                     which == TopK::largest, workspace);
}

template <class Policy = TopKPolicy, class Iterator, class Segments, class Key, class Index>
[[nodiscard]] cudaError_t segmented_top_k(Iterator keys, const Segments& segments,
                                          const KPerSegment& k, Key* top_keys, Index* indices,
                                          detail::top_k::SameAs<Index>* filled, TopK which,
                                          void* scratch, std::size_t scratch_bytes,
                                          cudaStream_t stream = nullptr) {
  return detail::top_k::check_and_take<Policy, true>(
      keys, detail::top_k::view_of(segments), k, top_keys, indices, filled, which == TopK::largest,
      {scratch, scratch_bytes, stream});
}

template <class Policy = TopKPolicy, class Iterator, class Count, class Key, class Index>
[[nodiscard]] cudaError_t top_k_unsorted(Iterator keys, Count count, std::uint64_t k, Key* top_keys,
                                         Index* indices, TopK which, Workspace& workspace) {
  return detail::top_k::check_and_take<Policy, false>(
      keys, detail::top_k::Rows(detail::count_from(count)), k, top_keys, indices, nullptr,
      which == TopK::largest, workspace);
}

template <class Policy = TopKPolicy, class Iterator, class Count, class Key, class Index>
[[nodiscard]] cudaError_t top_k_unsorted(Iterator keys, Count count, std::uint64_t k, Key* top_keys,
                                         Index* indices, TopK which, void* scratch,
                                         std::size_t scratch_bytes, cudaStream_t stream = nullptr) {
  return detail::top_k::check_and_take<Policy, false>(
      keys, detail::top_k::Rows(detail::count_from(count)), k, top_keys, indices, nullptr,
      which == TopK::largest, {scratch, scratch_bytes, stream});
}

template <class Policy = TopKPolicy, class Iterator, class Segments, class Key, class Index>
[[nodiscard]] cudaError_t segmented_top_k_unsorted(Iterator keys, const Segments& segments,
                                                   const KPerSegment& k, Key* top_keys,
                                                   Index* indices,
                                                   detail::top_k::SameAs<Index>* filled, TopK which,
                                                   Workspace& workspace) {
  return detail::top_k::check_and_take<Policy, false>(keys, detail::top_k::view_of(segments), k,
                                                      top_keys, indices, filled,
                                                      which == TopK::largest, workspace);
}

template <class Policy = TopKPolicy, class Iterator, class Segments, class Key, class Index>
[[nodiscard]] cudaError_t segmented_top_k_unsorted(Iterator keys, const Segments& segments,
                                                   const KPerSegment& k, Key* top_keys,
                                                   Index* indices,
                                                   detail::top_k::SameAs<Index>* filled, TopK which,
                                                   void* scratch, std::size_t scratch_bytes,
                                                   cudaStream_t stream = nullptr) {
  return detail::top_k::check_and_take<Policy, false>(
      keys, detail::top_k::view_of(segments), k, top_keys, indices, filled, which == TopK::largest,
      {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
