// Enqueues the kernels for a k of up to 2,048.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/top_k/build.cuh"
#include "warpbook/detail/top_k/quota.cuh"
#include "warpbook/detail/top_k/scratch.cuh"
#include "warpbook/detail/top_k/small_k.cuh"
#include "warpbook/detail/top_k/tree_plan.cuh"

namespace warpbook::detail::top_k {

// A count on the device may be far under its bound.
template <class Segments>
bool may_be_loose(const Segments& segments) {
  return !Segments::is_ragged && !segments.has_known_lengths();
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Iterator, class Segments, class Order>
void build_tree(Launcher& launcher, const Tree<Iterator>& tree, const Segments& segments,
                const Order& order) {
  // Even a block with no tile takes time.
  const std::uint64_t max_blocks =
      top_k::may_be_loose(segments) ? 16 * launcher.multiprocessors() : max_grid_blocks;
  for (int level = 1; level <= tree.height; ++level) {
    const std::uint64_t entries = segments.bounds().item_bound() >> tree.shifts[level - 1];
    const auto tiles = cuda::ceil_div<std::uint64_t>(entries, build_tile_size<typename Order::Key>);
    launcher.launch_overlapping_if(level > 1, build_level<Iterator, Segments, Order>,
                                   {std::min(tiles, max_blocks), build_threads}, tree, segments,
                                   order, level);
  }
}

template <class Policy, bool IsSorted, class Iterator, class Segments, class Order>
void take_small_k(Launcher& launcher, const Input<Iterator>& input, const Segments& segments,
                  const Order& order, const Results<typename Order::Key>& results, void* memory) {
  const Shape shape = top_k::shape_of(segments.bounds());
  const std::uint64_t k = results.slots();
  const unsigned threads = group_threads<Policy>(shape, k, launcher.multiprocessors());
  const Quota quota = quota_for<Policy>(k, threads);
  const bool may_have_tree = tree_bytes<Policy, typename Order::Key>(shape) > 0;
  const Tree<Iterator> tree = plan_tree<Policy>(input, shape, quota, top_k::may_be_loose(segments),
                                                may_have_tree ? memory : nullptr);

  const bool are_all_short = shape.longest() <= static_cast<std::uint64_t>(longest_short_for(k));
  if (shape.is_ragged || are_all_short) {
    const Short plan(shape, longest_short_for(k), k);
    launcher.launch(take_short_segments<IsSorted, Iterator, Segments, Order>,
                    plan.grid(shape, launcher.multiprocessors()), tree, segments, order, plan,
                    results);
    if (are_all_short) return;
  }
  top_k::build_tree(launcher, tree, segments, order);

  const bool is_warp = threads == warp_threads;
  const int block_threads = is_warp ? OneWarp::block_threads : threads;
  Grid grid =
      grid_for(groups_for(shape, threads, launcher.multiprocessors()) * threads, block_threads);
  grid.shared_bytes = sizeof(uint4) * shared_words_of(threads) * (block_threads / threads);
  launcher.launch_overlapping_if(
      tree.height > 0,
      is_warp ? take_segments<IsSorted, OneWarp, Iterator, Segments, Order>
              : take_segments<IsSorted, WholeBlock, Iterator, Segments, Order>,
      grid, tree, segments, order, quota, results);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::top_k
