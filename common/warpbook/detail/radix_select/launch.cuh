// The host's side of the selection in long segments: lays out its scratch, and enqueues its rounds.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/radix_select/narrow.cuh"
#include "warpbook/detail/radix_select/order.cuh"
#include "warpbook/detail/radix_select/sieve.cuh"

namespace warpbook::detail::radix_select {

// The counters come last, so that a caller can put more memory to be zeroed after them.
template <class Key>
class JobLayout {
  using AnyOrder = BestFirst<Key, void>;

 public:
  constexpr JobLayout(std::uint64_t segments, std::uint64_t items, int questions, bool has_marks)
      : segments_(segments), items_(items) {
    long_segments_ = {0, segments * sizeof(std::uint64_t)};
    states_ = long_segments_.then(segments * questions * sizeof(Job<Key, typename AnyOrder::Word>));
    work_items_ = states_.then(segments * questions * sizeof(WorkItem));
    marks_ = work_items_.then(
        has_marks ? Jobs<AnyOrder>::first_mark(segments + 1, items) * sizeof(unsigned) : 0);
    candidates_ =
        marks_.then(questions * Jobs<AnyOrder>::candidates_per_question(items) * sizeof(Key));
    counters_ = candidates_.then(sizeof(Counters));
  }

  [[nodiscard]] constexpr ScratchRegion counters() const { return counters_; }

  template <class Order>
  [[nodiscard]] Jobs<Order> in(void* memory, bool are_listed) const {
    return {counters_.in<Counters>(memory),
            are_listed ? long_segments_.in<std::uint64_t>(memory) : nullptr,
            segments_,
            states_.in<Job<Key, typename Order::Word>>(memory),
            work_items_.in<WorkItem>(memory),
            marks_.bytes > 0 ? marks_.in<unsigned>(memory) : nullptr,
            candidates_.in<Key>(memory),
            items_};
  }

 private:
  std::uint64_t segments_;
  std::uint64_t items_;
  ScratchRegion long_segments_{};
  ScratchRegion states_{};
  ScratchRegion work_items_{};
  ScratchRegion marks_{};
  ScratchRegion candidates_{};
  ScratchRegion counters_{};
};

struct Rounds {
  int count;
  float pivot_margin;
};

// As many as are likely to leave few enough keys for one block. `share` is the highest rank's, as a
// share of the longest segment, or a half if any rank may be wanted.
template <class Policy>
Rounds rounds_for(std::uint64_t longest, float share) {
  static_assert(Policy::max_keys_per_block >= 4096 && Policy::max_keys_per_block <= 1 << 20,
                "A policy's max_keys_per_block is from 4,096 to 2^20.");
  // A block cannot count 2^30 keys, so for such a segment some rounds must succeed. It gets a safe
  // margin whatever the policy, and spare rounds.
  Rounds rounds = longest >> 30U != 0 ? Rounds{4, 4} : Rounds{0, Policy::pivot_margin};
  for (auto left = static_cast<float>(longest); left > Policy::max_keys_per_block; share = 0.5F) {
    const unsigned size = sample_size_for(static_cast<std::uint64_t>(left));
    const float distance = pivot_distance(rounds.pivot_margin, size, std::min(share, 0.5F));
    left *= std::min(2 * (distance + 1) / size, 0.125F);
    rounds.count = std::min(rounds.count + 1, max_rounds - 1);
  }
  return rounds;
}

inline namespace WARPBOOK_DETAIL_BUILD {

// It first zeroes `zeroed_bytes` from the counters on, unless that is 0.
template <class Policy, class Iterator, class Segments, class Order, class Request>
void launch_rounds(Launcher& launcher, const Input<Iterator>& input, const Segments& segments,
                   const Order& order, const Request& request, const Jobs<Order>& jobs,
                   const Rounds& rounds, std::size_t zeroed_bytes) {
  const auto narrow_kernel = narrow<Iterator, Segments, Order, Request>;
  const auto sieve_kernel = sieve<Iterator, Order>;
  const Grid narrow_grid{
      std::min(jobs.max_segments * request.questions, 16 * launcher.multiprocessors()), max_threads,
      rank_shared_bytes(max_threads)};
  const std::size_t sieve_bytes = sieve_shared_bytes(request.questions);
  const std::uint64_t tiles = jobs.items / sieve_tile_size<typename Order::Key> + 1;

  for (int number = 0;; ++number) {
    const Round round{number, number == rounds.count, Policy::max_keys_per_block,
                      rounds.pivot_margin, WorkList(jobs.counters->work + number, jobs.work_items)};
    if (number == 0 && zeroed_bytes > 0) {
      launcher.zero_and_launch(jobs.counters, zeroed_bytes, narrow_kernel, narrow_grid, input,
                               segments, order, request, jobs, round);
    } else {
      launcher.launch_overlapping(narrow_kernel, narrow_grid, input, segments, order, request, jobs,
                                  round);
    }
    if (round.is_last) return;
    const std::uint64_t blocks = launcher.resident_blocks(sieve_kernel, sieve_threads, sieve_bytes);
    launcher.launch_overlapping(sieve_kernel, {std::min(blocks, tiles), sieve_threads, sieve_bytes},
                                input.keys.input, order, jobs, round.work, request.counts_nans());
  }
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_select
