// For a larger k, the selection finds each segment's k-th key. A filter then writes the keys up to
// it, in the input's order, and the sort ranks those if that is wanted.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/radix_select/job.cuh"
#include "warpbook/detail/top_k/results.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

inline constexpr int filter_threads = sieve_threads;
inline constexpr int max_filter_steps = 16;
inline constexpr int copy_threads = 256;

// What the filter must know of a segment.
template <class Word>
struct Cut {
  Word bits;
  int steps;  // How many batches each thread takes from one tile.
  std::uint64_t ties;
  std::uint64_t kept;
  Range items;
  const unsigned* marks;
};

template <class Segments, class Key, class Word>
struct KthKeyRequest {
  static constexpr int questions = 1;

  Segments segments;
  Results<Key> results;
  int lead;
  Cut<Word>* cuts;
  WorkList filter_work;

  __host__ __device__ static bool counts_nans() { return false; }

  [[nodiscard]] __device__ radix_select::Ranks ranks(const Question& question) const {
    const std::uint64_t kept = results.kept(question.segment, question.length);
    return kept == 0 ? radix_select::Ranks{} : radix_select::Ranks{kept - 1, kept - 1, true};
  }

  __device__ __forceinline__ void answer(const Question& question, const Answer<Word>& kth) const {
    const std::uint64_t kept = results.kept(question.segment, question.length);
    results.report(question.segment, kept);
    if (kept == 0) return;

    // A long tile spreads the cost of its look-back, but must leave tiles for the whole GPU. The
    // keys that it keeps are read twice, so they must also be few enough to stay in the cache.
    const std::uint64_t for_all = segments.items().size() / (512 * sieve_tile_size<Key>);
    const int steps =
        min(min(for_all, question.length / (16 * kept)) + 1, std::uint64_t{max_filter_steps});
    const Range items = segments[question.segment];
    cuts[question.segment] = {kth.first, steps, kth.ties_before + 1, kept, items, kth.marks};
    filter_work.append(
        question.segment, 1,
        tiles_of<Key>({items.begin + lead, items.end + lead}, steps * sieve_tile_size<Key>));
  }
};

// Where the filter writes. Before a sort, the empty slots get the worst key, so they stay last.
template <class Key>
struct Slots {
  Results<Key> results;
  bool feeds_sort;
  bool mirrors_input;  // Whether a segment's slots lie where its keys do, and not in equal rows.
  std::uint64_t rows;  // The sort cannot know that the device has counted fewer.

  [[nodiscard]] __device__ Range of(std::uint64_t segment, const Range& items) const {
    const auto width = static_cast<std::int64_t>(results.slots());
    const auto first = static_cast<std::int64_t>(segment) * width;
    return mirrors_input ? items : Range{first, first + width};
  }
};

// The blocks share out the segments, and a segment's slots too if there are more blocks than that.
// They call use(segment, first, step) for slots first, first + step and so on.
template <class Use>
__device__ __forceinline__ void share_out_slots(std::uint64_t segments, Use use) {
  const std::uint64_t parts = max(gridDim.x / max(segments, std::uint64_t{1}), std::uint64_t{1});
  for (std::uint64_t part = blockIdx.x; part < segments * parts; part += gridDim.x) {
    use(part / parts, part % parts * blockDim.x + threadIdx.x, parts * blockDim.x);
  }
}

template <class Segments, class Order>
__device__ __forceinline__ void write_empty_slots(const Segments& segments, const Order& order,
                                                  const Slots<typename Order::Key>& slots) {
  const std::uint64_t count = segments.count();
  const typename Order::Key key = slots.feeds_sort ? order.key_with(order.last()) : 0;
  top_k::share_out_slots(slots.feeds_sort && !slots.mirrors_input ? slots.rows : count,
                         [&](std::uint64_t segment, std::uint64_t first, std::uint64_t step) {
                           const Range items = segment < count ? segments[segment] : Range{};
                           const Range own = slots.of(segment, items);
                           if (segment < count) first += slots.results.kept(segment, items.size());
                           for (std::int64_t slot = own.begin + first; slot < own.end;
                                slot += step) {
                             slots.results.write(slot, key, -1);
                           }
                         });
}

inline namespace WARPBOOK_DETAIL_BUILD {

// Where slots may be empty, the sort's results pass through scratch.
template <class Segments, class Key>
__global__ void copy_sorted(Segments segments, Slots<Key> sorted, Results<Key> results) {
  top_k::share_out_slots(
      segments.count(), [&](std::uint64_t segment, std::uint64_t first, std::uint64_t step) {
        const Range items = segments[segment];
        const std::uint64_t kept = results.kept(segment, items.size());
        const std::uint64_t from = sorted.of(segment, items).begin;
        for (std::uint64_t rank = first; rank < results.slots(); rank += step) {
          const bool is_empty = rank >= kept;
          results.write(segment * results.slots() + rank,
                        is_empty ? 0 : sorted.results.keys[from + rank],
                        is_empty ? -1 : sorted.results.indices.read(from + rank));
        }
      });
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
