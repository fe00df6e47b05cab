// The host's side of the histogram: checks the call, and chooses where the values are counted.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <limits>
#include <type_traits>

#include "warpbook/bins.h"
#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/histogram/cached_counts.cuh"
#include "warpbook/detail/histogram/edges.cuh"
#include "warpbook/detail/histogram/even_floats.cuh"
#include "warpbook/detail/histogram/even_integers.cuh"
#include "warpbook/detail/histogram/shared_counts.cuh"

namespace warpbook::detail::histogram {

// Both return nothing for bins that cannot be used.
template <class Value>
auto slot_finder(const EvenBins& bins) {
  return std::conditional_t<is_float<Value>, EvenFloats, EvenIntegers<Value>>::of(bins);
}

template <class Value, class Edge>
auto slot_finder(const EdgeBins<Edge>& bins) {
  return BetweenEdges<Value, Edge>::of(bins);
}

template <class Bins>
inline constexpr bool are_bins = std::is_same_v<Bins, EvenBins>;
template <class Edge>
inline constexpr bool are_bins<EdgeBins<Edge>> = true;

template <class Value, class Bins>
bool can_bin(const Bins& bins) {
  return bins.count() >= 1 && bins.count() <= most_bins && slot_finder<Value>(bins).has_value();
}

inline Span edges_span(const EvenBins& /*bins*/) { return {}; }

template <class Edge>
Span edges_span(const EdgeBins<Edge>& bins) {
  return detail::span_of(bins.edges(), bins.count() + 1);
}

template <class SlotOf>
inline constexpr std::size_t table_bytes = 0;
template <class Value, class Edge>
inline constexpr std::size_t table_bytes<BetweenEdges<Value, Edge>> =
    BetweenEdges<Value, Edge>::table_bytes;

inline Parts parts_for(unsigned slots, std::size_t shared_bytes) {
  constexpr std::size_t max_copied_bytes = 33 << 10;  // 32 copies of 256 bins and a few more.
  const auto count = static_cast<unsigned>(
      cuda::ceil_div<std::uint64_t>(slots, shared_bytes / sizeof(uint4) * 4 - 1));
  Parts parts{count, static_cast<unsigned>(cuda::ceil_div<std::uint64_t>(slots, count)),
              max_copy_shift};
  while (parts.copy_shift > 0 &&
         SharedCounts::bytes_for(slots, parts.copy_shift) > max_copied_bytes) {
    --parts.copy_shift;
  }
  return parts;
}

// Calls use() with the cheapest finder that gives the same slots.
template <class SlotOf, class Use>
void with_cheapest(const SlotOf& slot_of, Use use) {
  use(slot_of);
}

template <class Value, class Use>
void with_cheapest(const EvenIntegers<Value>& slot_of, Use use) {
  slot_of.is_exact ? use(slot_of.rounded) : use(slot_of);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Iterator, class SlotOf>
void launch_count(Launcher& launcher, Iterator values, AnyCount count, std::uint64_t bound,
                  const SlotOf& slot_of, const Totals& totals) {
  using Value = ValueOf<Iterator>;
  constexpr int threads = Policy::block_threads;
  // A search of edges for each value costs more than reading it, and too much to repeat.
  constexpr bool searches = table_bytes<SlotOf> > 0 && sizeof(Value) > 1;
  constexpr int loads = searches ? 1 : Policy::loads_per_thread;
  const std::uint64_t tiles =
      cuda::ceil_div<std::uint64_t>(bound, grid_stride_tile_size<Value, threads, loads>);

  // One wave of blocks, or more if a block's 32-bit counters could overflow.
  const auto launch = [&](auto kernel, unsigned parts, std::size_t bytes, const auto&... rest) {
    const std::uint64_t wave = launcher.resident_blocks(kernel, threads, bytes) / parts;
    const std::uint64_t blocks =
        std::max(std::min(wave, tiles), cuda::ceil_div<std::uint64_t>(bound, 1U << 31U));
    launcher.launch_overlapping(kernel, {blocks * parts, threads, bytes}, values, count, rest...,
                                totals);
  };

  if constexpr (sizeof(Value) == 1) {
    launch(count_bytes<threads, loads, Iterator, SlotOf>, 1,
           SharedCounts::bytes_for(byte_values, max_copy_shift), slot_of);
  } else {
    constexpr std::size_t on_any_gpu = 64 << 10;
    const std::size_t shared_bytes =
        std::max(on_any_gpu, std::min(launcher.max_shared_bytes(), Policy::most_shared_bytes));
    const Parts parts = parts_for(totals.slots(), shared_bytes - table_bytes<SlotOf>);
    // Few values do not repay each block's clearing and adding of many counters.
    const bool is_sparse = parts.slots > 2 * Cache::size && bound < 4 * std::uint64_t{parts.slots};
    const bool is_shared = !is_sparse && parts.count <= (searches ? 1 : Policy::most_parts);
    unsigned chunk_size = Cache::longest_chunk;
    const std::uint64_t enough_blocks = launcher.multiprocessors();
    while (chunk_size > Cache::size && bound / chunk_size < enough_blocks) chunk_size /= 2;
    histogram::with_cheapest(slot_of, [&](auto finder) {
      if (is_shared) {
        launch(count_in_shared<threads, loads, Iterator, decltype(finder)>, parts.count,
               SharedCounts::bytes_for(parts.slots, parts.copy_shift), finder, parts);
      } else {
        launcher.launch_overlapping(
            count_through_cache<threads, Iterator, decltype(finder)>,
            {cuda::ceil_div<std::uint64_t>(bound, chunk_size), threads, sizeof(Cache)}, values,
            count, finder, chunk_size, totals);
      }
    });
  }
}

template <class Policy, class Iterator, class Count, class Bins, class Counter>
cudaError_t check_and_count(Iterator values, const Count& count, const Bins& bins, Counter* counts,
                            Unbinned<Counter>* unbinned, Scratch scratch) {
  using Value = ValueOf<Iterator>;
  static_assert(is_key<Value>,
                "A histogram's values are integers of 8 to 64 bits, float, double, __half or "
                "__nv_bfloat16.");
  static_assert(std::is_integral_v<Counter> && (sizeof(Counter) == 4 || sizeof(Counter) == 8),
                "A histogram's counts are integers of 32 or 64 bits.");
  static_assert(are_bins<Bins>,
                "Give the bins as warpbook::EvenBins(count, low, high) or "
                "warpbook::EdgeBins(edges, count).");
  const auto items = detail::count_from(count);
  const auto max_values = std::min<std::uint64_t>(std::numeric_limits<Counter>::max(), max_items);
  if (items.bound > max_values || !histogram::can_bin<Value>(bins)) return cudaErrorInvalidValue;
  const cudaError_t status = scratch.prepare(
      {0, ScratchState::dirty},
      {detail::span_of(values, items.bound), items.span(), histogram::edges_span(bins)},
      {detail::span_of(counts, bins.count()), detail::span_of(unbinned, unbinned != nullptr)});
  if (status != cudaSuccess) return status;

  Launcher launcher(scratch.stream());
  const Totals totals{counts, unbinned, static_cast<unsigned>(bins.count()), sizeof(Counter) == 8};
  launcher.launch(clear_totals<Totals>,
                  {cuda::ceil_div<std::uint64_t>(totals.slots(), std::uint64_t{4} * clear_threads),
                   clear_threads},
                  totals);
  if (const auto finder = slot_finder<Value>(bins); finder && items.bound > 0) {
    histogram::launch_count<Policy>(launcher, ReadOnly<Iterator>(values), items, items.bound,
                                    *finder, totals);
  }
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::histogram
