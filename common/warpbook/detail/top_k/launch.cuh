// The host's side of top-k: checks the call, and enqueues the kernels of its method.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/grid.cuh"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/top_k/build.cuh"
#include "warpbook/detail/top_k/large_k.cuh"
#include "warpbook/detail/top_k/method.cuh"
#include "warpbook/detail/top_k/order.cuh"
#include "warpbook/detail/top_k/scratch.cuh"
#include "warpbook/detail/top_k/small_k.cuh"
#include "warpbook/detail/top_k/tree_plan.cuh"
#include "warpbook/device/segmented_sort.cuh"

namespace warpbook::detail::top_k {

// A parameter of this type deduces nothing, so it takes nullptr too.
template <class T>
using SameAs = std::common_type_t<T>;

inline namespace WARPBOOK_DETAIL_BUILD {

// A checked call, on the keys' bits.
template <class Policy, class Iterator, class Segments, class Order>
class Stages {
  using Key = typename Order::Key;

 public:
  Stages(Iterator keys, const Segments& segments, const Order& order, const Results<Key>& results,
         const ScratchLayout& layout, const Scratch& scratch)
      : keys_(std::move(keys)),
        segments_(segments),
        shape_(top_k::shape_of(segments.bounds())),
        order_(order),
        results_(results),
        layout_(layout),
        memory_(first_line_of(scratch.memory())),
        stream_(scratch.stream()),
        launcher_(stream_) {}

  cudaError_t enqueue() {
    if (results_.k == 0) {
      if (results_.filled != nullptr) {
        launcher_.launch(report_none_filled<Segments, Key>,
                         grid_for(shape_.segments, report_threads), segments_, results_);
      }
      return launcher_.status();
    }
    const Method method = method_for<Policy>(shape_, results_.k);
    if constexpr (Policy::largest_k > largest_small_k) {
      if (method != Method::small_k) return take_by_sorting(method);
    }
    take_small_k();
    return launcher_.status();
  }

 private:
  [[nodiscard]] Tree<Iterator> tree_for(const Quota& quota) const {
    return plan_tree<Policy>(keys_, shape_, quota, layout_.tree.bytes > 0 ? memory_ : nullptr);
  }

  void build(const Tree<Iterator>& tree) {
    for (int level = 1; level <= tree.height; ++level) {
      const std::uint64_t entries = shape_.items >> tree.shifts[level - 1];
      const Grid grid{cuda::ceil_div<std::uint64_t>(entries, build_tile_size<Key>), build_threads};
      launch(level > 1, build_level<Iterator, Segments, Order>, grid, tree, segments_, order_,
             level);
    }
  }

  void take_short(const Tree<Iterator>& tree) {
    int shift = lane_shift_for(shape_.longest());
    std::uint64_t per_warp = warp_threads >> shift;
    if (shape_.is_ragged) {
      shift = lane_shift_for(results_.k);  // Enough lanes to write its empty slots quickly too.
      per_warp = std::min<std::uint64_t>(shape_.segments / 8192 + 1, warp_threads);
    }
    launcher_.launch(
        take_short_segments<Iterator, Segments, Order>,
        grid_for(cuda::ceil_div<std::uint64_t>(shape_.segments, per_warp) * warp_threads,
                 short_threads),
        tree, segments_, order_, static_cast<int>(per_warp), shift, results_);
  }

  void take_small_k() {
    const unsigned threads = group_threads<Policy>(shape_, results_.k, launcher_.multiprocessors());
    const Quota quota = quota_for<Policy>(results_.k, threads);
    const Tree<Iterator> tree = tree_for(quota);
    if (shape_.is_ragged || shape_.longest() <= longest_short) take_short(tree);
    if (shape_.longest() <= longest_short) return;
    build(tree);

    // A thread group takes up to 32 ragged segments, since it may find that all of them are short.
    const std::uint64_t several_waves = 8 * launcher_.multiprocessors() * max_threads / threads;
    const std::uint64_t groups =
        shape_.is_ragged
            ? std::min(shape_.segments, std::max(several_waves, shape_.segments / warp_threads))
            : shape_.segments;
    const bool is_warp = threads == warp_threads;
    const int block_threads = is_warp ? OneWarp::block_threads : threads;
    Grid grid = grid_for(groups * threads, block_threads);
    grid.shared_bytes = sizeof(uint4) * shared_words_of(threads) * (block_threads / threads);
    launch(tree.height > 0,
           is_warp ? take_segments<OneWarp, Iterator, Segments, Order>
                   : take_segments<WholeBlock, Iterator, Segments, Order>,
           grid, tree, segments_, order_, quota, results_);
  }

  cudaError_t take_by_sorting(Method method) {
    const bool searches = method == Method::sort_candidates;
    const Quota quota = searches ? quota_for<Policy>(results_.k, max_threads) : Quota{};
    const Tree<Iterator> tree = tree_for(quota);
    const Candidates<Key> candidates{layout_.ordered.in<Key>(memory_),
                                     layout_.order.in<std::int64_t>(memory_),
                                     searches ? layout_.lists.in<std::int64_t>(memory_) : nullptr};
    const auto sort = [&](const auto& segments) {
      if (launcher_.status() != cudaSuccess) return launcher_.status();
      return warpbook::segmented_argsort(
          candidates.ordered, segments, layout_.sorted_ordered.in<Key>(memory_), candidates.order,
          {}, layout_.sort.in<char>(memory_), layout_.sort.bytes, stream_);
    };
    if (searches) {
      build(tree);
      launcher_.launch(search_for_candidates<Iterator, Segments, Order>,
                       {shape_.segments, max_threads}, tree, segments_, order_, quota, candidates);
    } else if (shape_.items > 0) {
      launcher_.launch(make_all_candidates<Iterator, Segments, Order>,
                       grid_for(cuda::ceil_div<std::uint64_t>(shape_.items, 4), copy_threads), tree,
                       segments_, order_, shape_.items, candidates.ordered);
    }
    const cudaError_t status =
        searches ? sort(EqualRows(shape_.segments, quota.capacity)) : sort(segments_.bounds());
    if (status != cudaSuccess) return status;
    launcher_.launch(copy_first_k<Iterator, Segments, Key>,
                     grid_for(shape_.segments * results_.k, copy_threads), tree, segments_, quota,
                     candidates, results_);
    return launcher_.status();
  }

  static Grid grid_for(std::uint64_t threads, int block_threads) {
    return {std::min(cuda::ceil_div<std::uint64_t>(threads, block_threads), max_grid_blocks),
            block_threads};
  }

  template <class... Arguments>
  void launch(bool overlaps, const Arguments&... arguments) {
    if (overlaps) {
      launcher_.launch_overlapping(arguments...);
    } else {
      launcher_.launch(arguments...);
    }
  }

  Iterator keys_;
  Segments segments_;
  Shape shape_;
  Order order_;
  Results<Key> results_;
  ScratchLayout layout_;
  void* memory_;
  cudaStream_t stream_;
  Launcher launcher_;
};

// A pointer as one to its keys' bits, so that signed and unsigned keys share their kernels.
template <class Iterator>
auto as_bits(Iterator keys) {
  if constexpr (std::is_pointer_v<Iterator>) {
    return reinterpret_cast<const BitsOf<Iterator>*>(keys);
  } else {
    return keys;
  }
}

template <class Policy, class Iterator, class Segments, class Key, class Index>
cudaError_t check_and_take(Iterator keys, const Segments& segments, std::uint64_t k, Key* top_keys,
                           Index* indices, SameAs<Index>* filled, bool is_largest,
                           Scratch scratch) {
  static_assert(is_key<Key> && std::is_same_v<ValueOf<Iterator>, Key>,
                "A top-k's keys are integers of 8 to 64 bits, float, double, __half or "
                "__nv_bfloat16, and its input and output have the same type.");
  static_assert(std::is_integral_v<Index> && std::is_signed_v<Index> && sizeof(Index) >= 4,
                "A top-k's indices are signed integers of 32 or 64 bits, since -1 marks an empty "
                "slot.");
  using Bits = Unsigned<sizeof(Key)>;
  const Shape shape = top_k::shape_of(segments.bounds());
  const std::uint64_t slots = EqualRows(shape.segments, k).item_bound();
  if (std::max({shape.items, shape.segments, slots}) > max_items) {
    return cudaErrorInvalidValue;
  }
  if (shape.segments == 0) return cudaSuccess;
  if (k > Policy::largest_k || (!shape.is_ragged && k > shape.longest()) ||
      shape.longest() > static_cast<std::uint64_t>(std::numeric_limits<Index>::max())) {
    return cudaErrorInvalidValue;
  }

  const ScratchLayout layout = scratch_layout<Policy, Bits>(segments.bounds(), k);
  const cudaError_t status = scratch.prepare(
      {layout.bytes(), ScratchState::dirty},
      {detail::span_of(keys, shape.items), segments.count_span(), segments.offsets_span()},
      {detail::span_of(top_keys, slots), detail::span_of(indices, slots),
       detail::span_of(filled, filled == nullptr ? 0 : shape.segments)});
  if (status != cudaSuccess) return status;

  using Order = BestFirst<Bits, FloatOrVoid<Key>>;
  const Order order(
      order_of<Key>(is_largest ? SortOrder::descending : SortOrder::ascending, 0, 8 * sizeof(Key)));
  const Results<Bits> results{reinterpret_cast<Bits*>(top_keys), indices, filled,
                              sizeof(Index) == 8, k};
  auto bits = top_k::as_bits(keys);
  return Stages<Policy, decltype(bits), Segments, Order>(bits, segments, order, results, layout,
                                                         scratch)
      .enqueue();
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
