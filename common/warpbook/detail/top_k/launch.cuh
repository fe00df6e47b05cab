// The host's side of top-k: checks the call, and chooses a method by k.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/radix_select/order.cuh"
#include "warpbook/detail/top_k/launch_large_k.cuh"
#include "warpbook/detail/top_k/launch_small_k.cuh"
#include "warpbook/k_per_segment.cuh"

namespace warpbook::detail::top_k {

// A parameter of this type deduces nothing, so it takes nullptr too.
template <class T>
using SameAs = std::common_type_t<T>;

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, bool IsSorted, class Key, class Index, class Iterator, class Segments,
          class Bits>
cudaError_t take(const Input<Iterator>& input, const Segments& segments,
                 const Results<Bits>& results, Key* top_keys, Index* indices, SortOrder direction,
                 const Scratch& scratch) {
  const auto order = best_first<Key>(direction);
  if constexpr (Policy::largest_k > largest_small_k) {
    if (results.slots() > largest_small_k) {
      LargeK<Policy, Key, Index, Iterator, Segments, BestFirst<Bits, FloatOrVoid<Key>>> large(
          input, segments, order, results, scratch);
      if constexpr (IsSorted) {
        return large.take_sorted(top_keys, indices, direction);
      } else {
        return large.take_unsorted();
      }
    }
  }
  Launcher launcher(scratch.stream());
  if (results.slots() > 0) {
    top_k::take_small_k<Policy, IsSorted>(launcher, input, segments, order, results,
                                          first_line_of(scratch.memory()));
  } else if (!results.filled.is_null()) {
    launcher.launch(report_none_filled<Segments, Bits>,
                    grid_for(segments.bounds().segment_bound(), report_threads), segments, results);
  }
  return launcher.status();
}

template <class Policy, bool IsSorted, class Iterator, class Segments, class Key, class Index>
cudaError_t check_and_take(Iterator keys, const Segments& segments, const KPerSegment& each,
                           Key* top_keys, Index* indices, SameAs<Index>* filled, bool is_largest,
                           Scratch scratch) {
  static_assert(is_key<Key> && std::is_same_v<ValueOf<Iterator>, Key>,
                "A top-k's keys are integers of 8 to 64 bits, float, double, __half or "
                "__nv_bfloat16, and its input and output have the same type.");
  static_assert(is_signed_index<Index>,
                "A top-k's indices are signed integers of 32 or 64 bits, since -1 marks an empty "
                "slot.");
  using Bits = Unsigned<sizeof(Key)>;
  const auto ks = static_cast<AnyCount>(each);
  const std::uint64_t k = ks.bound();
  const Shape shape = top_k::shape_of(segments.bounds());
  const std::uint64_t slots = checked_size(shape.segments, k);
  if (std::max({shape.items, shape.segments, slots}) > max_items) {
    return cudaErrorInvalidValue;
  }
  if (shape.segments == 0) return cudaSuccess;
  if (k > Policy::largest_k || (!shape.is_ragged && k > shape.longest()) ||
      shape.longest() > static_cast<std::uint64_t>(std::numeric_limits<Index>::max())) {
    return cudaErrorInvalidValue;
  }

  const cudaError_t status = scratch.prepare(
      {top_k::scratch_bytes<Policy, Key>(segments.bounds(), k), ScratchState::dirty},
      {detail::span_of(keys, shape.items), segments.count_span(), segments.offsets_span(),
       ks.span(shape.segments)},
      {detail::span_of(top_keys, slots), detail::span_of(indices, slots),
       detail::span_of(filled, filled == nullptr ? 0 : shape.segments)});
  if (status != cudaSuccess) return status;

  const Results<Bits> results{reinterpret_cast<Bits*>(top_keys), AnyIndices(indices),
                              AnyIndices(filled), ks};
  return top_k::take<Policy, IsSorted>(
      radix_select::input_from(keys), segments, results, top_keys, indices,
      is_largest ? SortOrder::descending : SortOrder::ascending, scratch);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
