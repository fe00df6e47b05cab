// warpbook::quantile and kth_value, and their segmented forms: up to 16 exact quantiles, or values
// of given ranks, of an array, of each row or of each ragged segment. Nothing is sorted in memory.
//
// Values    Integers or floats, from a pointer or a random-access iterator. They are not changed.
// Quantile  As numpy.quantile gives it for the values as doubles. A NaN makes it NaN, unless NaNs
//           are skipped. With no values it is NaN.
// Rank      The value at that position of the ascending sort, in which NaNs come last.
// Results   results[q * segments + s] is for quantile or rank q of segment s, as in NumPy.
// Scratch   A Workspace, or quantile_scratch_bytes() of device memory in any state.
//           Calls that may run at the same time each need their own.
//
// The contract is in docs/primitives/quantile.md.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/quantile/launch.cuh"
#include "warpbook/device_count.h"
#include "warpbook/quantile_policy.h"
#include "warpbook/ranks.h"
#include "warpbook/segments.h"
#include "warpbook/workspace.h"

namespace warpbook {

// For so many quantiles or ranks. It is enough for fewer, and for smaller bounds too.
template <class Value, class Policy = QuantilePolicy, class Segments>
constexpr std::size_t segmented_quantile_scratch_bytes(const Segments& segments,
                                                       std::size_t quantiles) {
  detail::require_segments<Segments>();
  return detail::quantile::bytes_of(
      detail::quantile::scratch_layout<Policy, detail::Unsigned<sizeof(Value)>>(
          detail::radix_select::shape_of(segments), quantiles));
}

template <class Value, class Policy = QuantilePolicy>
constexpr std::size_t quantile_scratch_bytes(std::uint64_t count, std::size_t quantiles) {
  return segmented_quantile_scratch_bytes<Value, Policy>(EqualRows(1, count), quantiles);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy = QuantilePolicy, class Iterator, class Count, class Result>
[[nodiscard]] cudaError_t quantile(Iterator values, Count count, const Quantiles& quantiles,
                                   Result* results, Workspace& workspace) {
  return detail::quantile::check_and_answer<Policy>(
      values, detail::radix_select::Rows(detail::count_from(count)), quantiles, results, workspace);
}

template <class Policy = QuantilePolicy, class Iterator, class Count, class Result>
[[nodiscard]] cudaError_t quantile(Iterator values, Count count, const Quantiles& quantiles,
                                   Result* results, void* scratch, std::size_t scratch_bytes,
                                   cudaStream_t stream = nullptr) {
  return detail::quantile::check_and_answer<Policy>(
      values, detail::radix_select::Rows(detail::count_from(count)), quantiles, results,
      {scratch, scratch_bytes, stream});
}

template <class Policy = QuantilePolicy, class Iterator, class Segments, class Result>
[[nodiscard]] cudaError_t segmented_quantile(Iterator values, const Segments& segments,
                                             const Quantiles& quantiles, Result* results,
                                             Workspace& workspace) {
  return detail::quantile::check_and_answer<Policy>(values, detail::radix_select::view_of(segments),
                                                    quantiles, results, workspace);
}

template <class Policy = QuantilePolicy, class Iterator, class Segments, class Result>
[[nodiscard]] cudaError_t segmented_quantile(Iterator values, const Segments& segments,
                                             const Quantiles& quantiles, Result* results,
                                             void* scratch, std::size_t scratch_bytes,
                                             cudaStream_t stream = nullptr) {
  return detail::quantile::check_and_answer<Policy>(values, detail::radix_select::view_of(segments),
                                                    quantiles, results,
                                                    {scratch, scratch_bytes, stream});
}

template <class Policy = QuantilePolicy, class Iterator, class Count, class Value>
[[nodiscard]] cudaError_t kth_value(Iterator values, Count count, const Ranks& ranks,
                                    Value* results, Workspace& workspace) {
  return detail::quantile::check_and_answer<Policy>(
      values, detail::radix_select::Rows(detail::count_from(count)), ranks, results, workspace);
}

template <class Policy = QuantilePolicy, class Iterator, class Count, class Value>
[[nodiscard]] cudaError_t kth_value(Iterator values, Count count, const Ranks& ranks,
                                    Value* results, void* scratch, std::size_t scratch_bytes,
                                    cudaStream_t stream = nullptr) {
  return detail::quantile::check_and_answer<Policy>(
      values, detail::radix_select::Rows(detail::count_from(count)), ranks, results,
      {scratch, scratch_bytes, stream});
}

template <class Policy = QuantilePolicy, class Iterator, class Segments, class Value>
[[nodiscard]] cudaError_t segmented_kth_value(Iterator values, const Segments& segments,
                                              const Ranks& ranks, Value* results,
                                              Workspace& workspace) {
  return detail::quantile::check_and_answer<Policy>(values, detail::radix_select::view_of(segments),
                                                    ranks, results, workspace);
}

template <class Policy = QuantilePolicy, class Iterator, class Segments, class Value>
[[nodiscard]] cudaError_t segmented_kth_value(Iterator values, const Segments& segments,
                                              const Ranks& ranks, Value* results, void* scratch,
                                              std::size_t scratch_bytes,
                                              cudaStream_t stream = nullptr) {
  return detail::quantile::check_and_answer<Policy>(values, detail::radix_select::view_of(segments),
                                                    ranks, results,
                                                    {scratch, scratch_bytes, stream});
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook
