// The host's side of the quantiles: checks the call, and enqueues a kernel for each kind of length.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/quantile/kernels.cuh"
#include "warpbook/detail/radix_select/launch.cuh"
#include "warpbook/ranks.h"

namespace warpbook::detail::quantile {

inline constexpr unsigned min_ragged_threads = 256;

// A batch for each, or more threads if the GPU would be idle, since they bring more bins. Ragged
// segments may be far longer than their mean.
constexpr unsigned medium_threads_for(const Shape& shape, std::uint64_t multiprocessors) {
  const std::uint64_t useful =
      std::max(shape.mean_length() / 12,
               std::min(multiprocessors * max_threads / shape.segments, shape.mean_length() / 2));
  unsigned threads = shape.is_ragged ? min_ragged_threads : 2 * warp_threads;
  while (threads < max_threads && threads <= useful / 2) threads *= 2;
  return threads;
}

template <class Policy>
constexpr std::uint64_t longest_medium(unsigned threads) {
  return std::uint64_t{Policy::max_keys_per_block} * threads / max_threads;
}

template <class Policy, class Key>
constexpr JobLayout<Key> scratch_layout(const Shape& shape, std::size_t questions) {
  const std::uint64_t items = std::min(shape.items, max_items);
  const std::uint64_t longest =
      longest_medium<Policy>(shape.is_ragged ? min_ragged_threads : max_threads);
  if (shape.longest() <= longest) return {0, 0, 0, false};
  return {std::min(shape.segments, items / longest), items,
          static_cast<int>(std::min<std::size_t>(questions, max_questions)), false};
}

template <class Key>
constexpr std::size_t bytes_of(const JobLayout<Key>& layout) {
  return layout.counters().end() + line_bytes;  // With enough to reach the first cache line.
}

template <class Request>
bool add_questions(Request& request, const warpbook::Ranks& ranks, const Shape& shape) {
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (!shape.is_ragged && ranks[i] >= shape.row_length) return false;
    request.asked[request.questions++].rank = ranks[i];
  }
  return true;
}

template <class Request>
bool add_questions(Request& request, const Quantiles& quantiles, const Shape& /*shape*/) {
  request.method = quantiles.method;
  request.nans = quantiles.nans;
  for (std::size_t i = 0; i < quantiles.levels.size(); ++i) {
    const bool is_level = quantiles.levels[i] >= 0 && quantiles.levels[i] <= 1;
    if (!is_level) return false;
    request.asked[request.questions++].level = quantiles.levels[i];
  }
  return true;
}

inline std::size_t size_of(const warpbook::Ranks& ranks) { return ranks.size(); }
inline std::size_t size_of(const Quantiles& quantiles) { return quantiles.levels.size(); }

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Iterator, class Segments, class Request>
cudaError_t enqueue(const Input<Iterator>& input, const Segments& segments, const Request& request,
                    const Jobs<typename Request::Order>& jobs, cudaStream_t stream) {
  const Shape shape = radix_select::shape_of(segments.bounds());
  Launcher launcher(stream);
  if (shape.is_ragged || shape.longest() <= Short::max_length) {
    const Short plan(shape, Short::max_length, 0);
    launcher.launch(answer_short_segments<Iterator, Segments, Request>,
                    plan.grid(shape, launcher.multiprocessors()), input, segments, plan, request);
    if (shape.longest() <= Short::max_length) return launcher.status();
  }

  const unsigned threads = medium_threads_for(shape, launcher.multiprocessors());
  const std::uint64_t longest = longest_medium<Policy>(shape.is_ragged ? threads : max_threads);
  const bool has_long = shape.longest() > longest;
  if (shape.is_ragged || !has_long) {
    const auto kernel = answer_medium_segments<Iterator, Segments, Request>;
    const std::uint64_t groups = groups_for(shape, threads, launcher.multiprocessors());
    const auto sharing = static_cast<unsigned>(std::clamp<std::uint64_t>(
        launcher.multiprocessors() * max_threads / (groups * threads), 1, request.questions));
    Grid grid = grid_for(groups * sharing * threads, threads);
    grid.shared_bytes = rank_shared_bytes(threads);
    if (has_long) {
      launcher.zero_and_launch(jobs.counters, sizeof(Counters), kernel, grid, input, segments,
                               request, longest, sharing, jobs);
    } else {
      launcher.launch(kernel, grid, input, segments, request, longest, sharing, jobs);
    }
  }
  if (has_long) {
    radix_select::launch_rounds<Policy>(launcher, input, segments, request.order, request, jobs,
                                        rounds_for<Policy>(shape.longest(), 0.5F),
                                        shape.is_ragged ? 0 : sizeof(Counters));
  }
  return launcher.status();
}

template <class Policy, class Iterator, class Segments, class Asked, class Result>
cudaError_t check_and_answer(Iterator keys, const Segments& segments, const Asked& asked,
                             Result* results, Scratch scratch) {
  using Key = ValueOf<Iterator>;
  constexpr bool gives_keys = std::is_same_v<Asked, warpbook::Ranks>;
  static_assert(is_key<Key>,
                "The values of a quantile or a rank are integers of 8 to 64 bits, float, double, "
                "__half or __nv_bfloat16.");
  static_assert(gives_keys ? std::is_same_v<Result, Key>
                           : std::is_same_v<Result, float> || std::is_same_v<Result, double>,
                "Quantiles are written as float or double, and the values of ranks in the input's "
                "own type.");
  using Bits = Unsigned<sizeof(Key)>;
  const Shape shape = radix_select::shape_of(segments.bounds());
  Request<Bits, FloatOrVoid<Key>> request{best_first<Key>(SortOrder::ascending),
                                          std::is_signed_v<Key>,
                                          gives_keys            ? Output::keys
                                          : sizeof(Result) == 4 ? Output::floats
                                                                : Output::doubles,
                                          results, shape.segments};
  if (std::max(shape.items, shape.segments) > max_items || size_of(asked) > max_questions ||
      !quantile::add_questions(request, asked, shape)) {
    return cudaErrorInvalidValue;
  }
  if (shape.segments == 0 || request.questions == 0) return cudaSuccess;

  const JobLayout<Bits> layout = scratch_layout<Policy, Bits>(shape, request.questions);
  const cudaError_t status = scratch.prepare(
      {bytes_of(layout), ScratchState::dirty},
      {detail::span_of(keys, shape.items), segments.count_span(), segments.offsets_span()},
      {detail::span_of(results, shape.segments * request.questions)});
  if (status != cudaSuccess) return status;
  const auto jobs =
      layout.template in<decltype(request.order)>(first_line_of(scratch.memory()), shape.is_ragged);
  return quantile::enqueue<Policy>(radix_select::input_from(keys), segments, request, jobs,
                                   scratch.stream());
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::quantile
