// The segments that need no sieve. Some lanes sort a short one, and a block searches a medium one.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/dependent_launch.cuh"
#include "warpbook/detail/core/sorting_network.cuh"
#include "warpbook/detail/quantile/request.cuh"
#include "warpbook/detail/radix_select/by_length.cuh"
#include "warpbook/detail/radix_select/job.cuh"

namespace warpbook::detail::quantile {

inline constexpr int keys_per_lane = 16;
using Short = ShortSegments<keys_per_lane>;

template <class Iterator, class Request>
__device__ __forceinline__ void answer_short(const Input<Iterator>& input, const Request& request,
                                             std::uint64_t segment, std::int64_t first_item,
                                             int length, int shift) {
  using Word = typename Request::Word;
  __shared__ Word sorted[short_threads][keys_per_lane + 1];  // The gap avoids bank conflicts.
  const int lanes = 1 << shift;
  const int lane = own_lane() & (lanes - 1);

  Word words[keys_per_lane];
#pragma unroll
  for (int i = 0; i < keys_per_lane; ++i) {
    const int item = (i << shift) + lane;
    words[i] = item < length ? input.keys[input.lead + first_item + item] : 0;
  }
#pragma unroll
  for (int i = 0; i < keys_per_lane; ++i) {
    words[i] = (i << shift) + lane < length ? request.order.ordered_bits(words[i]) : ~Word{0};
  }
  const SortingNetwork<Word, keys_per_lane> network(words, lanes);
  __syncwarp();
#pragma unroll
  for (int i = 0; i < keys_per_lane; ++i) sorted[threadIdx.x][i] = network[i];
  __syncwarp();
  if (length < 0) return;

  const auto of_rank = [&](unsigned rank) {
    return sorted[threadIdx.x - lane + rank / keys_per_lane][rank % keys_per_lane];
  };
  int numbers = length;  // The NaNs come last.
  if (request.counts_nans() && length > 0 && of_rank(length - 1) == Request::Order::worst) {
    numbers = 0;
    for (int step = Short::max_length / 2; step > 0; step /= 2) {
      const int next = numbers + step;
      if (next < length && of_rank(next - 1) != Request::Order::worst) numbers = next;
    }
  }
#pragma unroll 1
  for (int number = lane; number < request.questions; number += lanes) {
    const Question question{segment, number, static_cast<std::uint64_t>(length),
                            static_cast<std::uint64_t>(length - numbers)};
    const radix_select::Ranks ranks = request.ranks(question);
    request.answer(question, {of_rank(ranks.first), of_rank(ranks.second), 0, nullptr});
  }
}

template <class Iterator, class Request>
__device__ __forceinline__ void answer_medium(WholeBlock& block, const Input<Iterator>& input,
                                              const Request& request, std::uint64_t segment,
                                              const Range& items, int own_question) {
  using Order = typename Request::Order;
  const Entries<WholeBlock, Iterator, Order> entries(input.keys, input.range_of(items),
                                                     request.order);
  const auto overview = radix_select::overview_of<Order>(block, entries, request.counts_nans());
  const Question question{segment, own_question, static_cast<std::uint64_t>(items.size()),
                          overview.nans};
  const bool is_asked = question.number < request.questions;
  const auto answer = radix_select::find_answers(
      block, entries, overview.bounds, is_asked ? request.ranks(question) : radix_select::Ranks{});
  if (is_asked && threadIdx.x % 2 == 0) request.answer(question, answer);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Request>
__global__ void __launch_bounds__(short_threads)
    answer_short_segments(Input<Iterator> input, Segments segments, Short plan,
                          const __grid_constant__ Request request) {
  plan.for_each(segments, [&](std::uint64_t segment, std::int64_t first, int length, int shift) {
    quantile::answer_short(input, request, segment, first, length, shift);
  });
}

// It lists the segments of more than `longest` keys for the sieve. `sharing` blocks in a row take
// the same segments, and their questions in turn.
template <class Iterator, class Segments, class Request>
__global__ void __launch_bounds__(max_threads)
    answer_medium_segments(Input<Iterator> input, Segments segments,
                           const __grid_constant__ Request request, std::int64_t longest,
                           unsigned sharing, Jobs<typename Request::Order> jobs) {
  WholeBlock block;
  let_next_kernel_start();
  wait_for_previous_kernel();
  const int own_question = blockIdx.x % sharing + threadIdx.x / 2 * sharing;
  const auto take = [&](std::uint64_t segment, const Range& items) {
    if (items.size() <= longest) {
      quantile::answer_medium(block, input, request, segment, items, own_question);
    } else if (own_question == 0 && threadIdx.x == 0) {
      jobs.list_long_segment(segment);
    }
  };
  radix_select::for_each_segment<WholeBlock>(segments, blockIdx.x / sharing, gridDim.x / sharing,
                                             Short::max_length, take);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::quantile
