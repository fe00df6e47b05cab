// The host's side of the sampler: checks the call, and enqueues its two kernels.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/sampling/draw.cuh"
#include "warpbook/detail/sampling/summarise.cuh"
#include "warpbook/segments.h"

namespace warpbook::detail::sampling {

// So that the warps of the first kernel can be counted in 32 bits.
inline constexpr std::uint64_t max_logits = std::uint64_t{1} << 39U;

constexpr bool is_in_range(const EqualRows& rows) {
  return rows.length() <= max_vocabulary && rows.segment_bound() <= max_grid_blocks &&
         rows.item_bound() <= max_logits;
}

constexpr std::size_t scratch_bytes(const EqualRows& rows) {
  return is_in_range(rows) ? rows.segment_bound() * subranges_in(rows.length()) * sizeof(Summary)
                           : 0;
}

template <class T>
Span span_of_option(const PerRow<T>& option, std::uint64_t rows) {
  return detail::span_of(option.for_each, option.is_array ? rows : 0);
}

// As many as fill the GPU, but no more than can read the row, or rank a short list, at once.
constexpr int draw_threads_for(unsigned subranges, std::uint64_t rows,
                               std::uint64_t multiprocessors) {
  const std::uint64_t useful = std::clamp<std::uint64_t>(
      multiprocessors * radix_select::max_threads / rows,
      std::min<std::uint64_t>(std::uint64_t{2} * subranges - 1, 256),
      std::max<std::uint64_t>(std::uint64_t{2} * lanes_per_subrange * subranges, 256));
  int threads = warp_threads;
  while (threads < radix_select::max_threads && static_cast<std::uint64_t>(threads) <= useful / 2) {
    threads *= 2;
  }
  return threads;
}

// Whether a draw may have to read much of its row again, which min-p seldom does.
inline bool may_read_again(const SamplingOptions& options) {
  if (options.top_k.is_array) return true;
  if (options.top_k.for_all > 0) return options.top_k.for_all > largest_listed_k;
  return options.top_p.is_array || options.top_p.for_all < 1;
}

// A few long rows leave multiprocessors idle, which can help to read them. Clusters of four cannot
// fill a GPU.
constexpr unsigned cluster_shift_for(unsigned subranges, std::uint64_t rows,
                                     std::uint64_t multiprocessors) {
  if (subranges < 256) return 0;
  return 5 * rows <= multiprocessors ? 2 : 2 * rows <= multiprocessors ? 1 : 0;
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Index>
cudaError_t check_and_sample(Iterator logits, const EqualRows& shape,
                             const SamplingOptions& options, Index* tokens,
                             float* log_probabilities, Scratch scratch) {
  using Logit = ValueOf<Iterator>;
  static_assert(std::is_same_v<Logit, float> || is_float16<Logit>,
                "A sampler's logits are float, __half or __nv_bfloat16.");
  static_assert(
      is_signed_index<Index>,
      "A sampler's tokens are signed integers of 32 or 64 bits, since -1 marks a row with "
      "none.");
  const std::uint64_t count = shape.segment_bound();
  if (!is_in_range(shape)) return cudaErrorInvalidValue;
  if (count == 0) return cudaSuccess;
  const cudaError_t status = scratch.prepare(
      {scratch_bytes(shape), ScratchState::dirty},
      {detail::span_of(logits, shape.item_bound()), span_of_option(options.temperature, count),
       span_of_option(options.top_k, count), span_of_option(options.top_p, count),
       span_of_option(options.min_p, count), span_of_option(options.seed, count),
       span_of_option(options.step, count)},
      {detail::span_of(tokens, count),
       detail::span_of(log_probabilities, log_probabilities == nullptr ? 0 : count)});
  if (status != cudaSuccess) return status;

  using Logits = ReadOnly<Iterator>;
  const LogitRows<Logits> rows{logits, count, shape.stride(),
                               static_cast<unsigned>(shape.length())};
  const Order order = radix_select::best_first<float>(SortOrder::descending);
  auto* const summaries = static_cast<Summary*>(scratch.memory());
  const unsigned subranges = subranges_in(rows.vocabulary);
  const unsigned warps_per_row = cuda::ceil_div(subranges, subranges_per_warp);
  Launcher launcher(scratch.stream());
  if (subranges > 0) {
    const auto blocks =
        cuda::ceil_div<std::uint64_t>(count * warps_per_row, summary_threads / warp_threads);
    launcher.launch(summarise<Logits>, {blocks, summary_threads}, rows, options.temperature,
                    warps_per_row, summaries);
  }
  const int threads = draw_threads_for(std::max(subranges, 1U), count, launcher.multiprocessors());
  const auto kernel = draw_tokens<Logits>;
  const Cluster cluster{launcher.has_clusters(kernel) && may_read_again(options)
                            ? cluster_shift_for(subranges, count, launcher.multiprocessors())
                            : 0};
  const Grid grid{count << cluster.shift, threads, radix_select::rank_shared_bytes(threads),
                  1U << cluster.shift};
  launcher.launch_overlapping(kernel, grid, rows, order, options, cluster, summaries,
                              AnyIndices(tokens), log_probabilities);
  return launcher.status();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sampling
