// The host's side of the flat sort: checks the call, chooses a path by the count, and enqueues its
// stages.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cuda/cmath>

#include "warpbook/detail/core/build.h"
#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/launcher.cuh"
#include "warpbook/detail/sort/arguments.cuh"
#include "warpbook/detail/sort/buckets.cuh"
#include "warpbook/detail/sort/fill.cuh"
#include "warpbook/detail/sort/launch_stages.cuh"
#include "warpbook/detail/sort/msd/launch.cuh"
#include "warpbook/detail/sort/plan.cuh"
#include "warpbook/detail/sort/scratch_flat.cuh"

namespace warpbook::detail::sort {

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Order, class Value>
class FlatSort {
  using Key = typename Order::Key;
  using Small = SmallTile<Policy, Key>;
  static constexpr std::size_t small_shared_bytes = sizeof(TileSortStorage<Small, Key, Value>);

 public:
  FlatSort(cudaStream_t stream, const Arrays<Key, Value>& arrays, const AnyCount& count,
           const Order& order, const ScratchLayout& layout, void* scratch)
      : launcher_(stream),
        arrays_(arrays),
        count_(count),
        order_(order),
        layout_(layout),
        plan_(static_cast<Plan<Key>*>(scratch)) {}

  template <class Call>
  cudaError_t enqueue(const Call& call, int lowest_digit_index) {
    const bool has_small_tile = small_shared_bytes <= launcher_.max_shared_bytes();
    const bool has_device_count = count_.is_on_device();
    if (arrays_.bound <= max_to_merge<Policy, Key>(order_.digits) && has_small_tile) {
      sort_by_merging();
      return launcher_.status();
    }

    if constexpr (can_take_msd<Key, Value>) {
      offer_to_msd_sort(lowest_digit_index == choose_by_sample);
    }
    const bool is_worth_a_sample = may_leave_buckets(order_.digits, arrays_.bound);
    if (lowest_digit_index == choose_by_sample && !is_worth_a_sample) lowest_digit_index = 0;
    launcher_.launch(make_plan<Order, Value>, {1, sample_threads}, arrays_, count_, order_,
                     lowest_digit_index, static_cast<int>(launcher_.multiprocessors()), plan_);
    if constexpr (sizeof(Key) == 1 && !is_value<Value>) {
      if (order_.mask == radix - 1) {
        sort_by_counting();
        return launcher_.status();
      }
    }
    if (has_device_count && has_small_tile) sort_if_small();
    call.with_carried_value(arrays_.bound, [&](auto value) { sort_in_passes<decltype(value)>(); });
    if constexpr (can_leave_buckets<Key, Value>) {
      if (lowest_digit_index != 0) sort_buckets();
    }
    return launcher_.status();
  }

 private:
  void sort_by_merging() {
    const std::uint64_t chunks = cuda::ceil_div<std::uint64_t>(arrays_.bound, Small::size);
    const ArrayChunks work_items{
        count_, static_cast<int>(chunks),
        static_cast<int>(cuda::ceil_div<std::uint64_t>(arrays_.bound, chunks))};
    const auto kernel =
        4 * Small::items_per_thread_for(work_items.chunk_size) > 3 * Small::items_per_thread
            ? sort_chunks<Small, true, Order, Value>
            : sort_chunks<Small, false, Order, Value>;
    launcher_.launch(kernel, {chunks, Small::threads, small_shared_bytes}, arrays_, work_items,
                     order_);
    if (chunks == 1) return;
    launch_merge<Small, 1>(launcher_, arrays_, work_items, order_,
                           chunks * Small::items_per_thread);
  }

  // A count on the device may be far under its bound.
  void sort_if_small() {
    launcher_.launch_overlapping(sort_chunks<Small, false, Order, Value>,
                                 {1, Small::threads, small_shared_bytes}, arrays_,
                                 ArrayChunks{count_, 1, Small::size}, order_);
    most_sorted_elsewhere_ = Small::size;
  }

  // Only the GPU learns whether it took the keys, so the later stages get their count from there.
  void offer_to_msd_sort(bool takes_sample) {
    if (arrays_.bound < Policy::fewest_for_msd || arrays_.bound > msd::max_keys ||
        count_.is_on_device() || arrays_.is_in_place() || order_.mask != ~Key{0} ||
        Policy::most_pass_blocks < launcher_.multiprocessors() ||
        msd::shared_bytes > launcher_.max_shared_bytes()) {
      return;
    }
    auto* const keys_left = layout_.keys_left.in<unsigned>(plan_);
    msd::launch<!Order::is_integer>(
        launcher_, {arrays_.input.keys, arrays_.output.keys, static_cast<unsigned>(arrays_.bound),
                    msd::ReversibleOrder(order_),
                    reinterpret_cast<msd::Tables*>(arrays_.spare.keys), keys_left, takes_sample});
    count_ = count_from(DeviceCount(keys_left, arrays_.bound));
  }

  void sort_by_counting() {
    launch_histogram(launcher_, arrays_, whole_array<Tile<1024, 64>>(), order_, &plan_->progress,
                     nullptr);
    const std::uint64_t tiles =
        cuda::ceil_div<std::uint64_t>(arrays_.bound, std::uint64_t{fill_threads} * pack_bytes);
    launcher_.launch_overlapping(fill_from_counts<Order>,
                                 {std::min(tiles, 8 * launcher_.multiprocessors()), fill_threads},
                                 arrays_.output.keys, count_, order_, plan_->counts[0]);
  }

  template <class Carried>
  void sort_in_passes() {
    using Large = typename PassTiles<Policy, Key, Carried>::Large;
    using Medium = typename PassTiles<Policy, Key, Carried>::Medium;
    const std::uint64_t count = arrays_.bound;
    if (takes_large_tiles<Policy, Order, Carried>(count, launcher_.max_shared_bytes())) {
      return launch_passes<Policy, Large, Carried>(launcher_, arrays_, whole_array<Large>(), order_,
                                                   &plan_->progress, look_back());
    }
    launch_passes<Policy, Medium, Carried>(launcher_, arrays_, whole_array<Medium>(), order_,
                                           &plan_->progress, look_back());
  }

  void sort_buckets() {
    using Medium = typename PassTiles<Policy, Key, Value>::Medium;
    const Arrays<Key, Value> arrays = arrays_.in_place();
    const Lists lists =
        make_lists<Key, Value>(layout_, plan_, &plan_->buckets, launcher_.max_shared_bytes(),
                               Medium::size, longest_short_bucket);
    const std::uint64_t blocks = std::min(
        cuda::ceil_div<std::uint64_t>(arrays.bound, std::uint64_t{bucket_warps} * window_size),
        bucket_blocks_per_multiprocessor * launcher_.multiprocessors());
    launcher_.launch_overlapping(find_buckets<Order, Value>, {blocks, bucket_warps * warp_threads},
                                 arrays, count_, order_, &plan_->progress, lists);
    if (sort_listed_work(launcher_, arrays, lists, {0, arrays.bound}, order_)) {
      launch_passes<Policy, Medium, Value>(launcher_, arrays, lists.long_segments, order_,
                                           &plan_->buckets.progress, look_back());
    }
  }

  template <class Tile>
  LongSegments whole_array() {
    const auto wave = static_cast<unsigned>(std::clamp<std::uint64_t>(
        std::min(launcher_.multiprocessors(), Policy::most_pass_blocks), 1, widest_wave));
    LongSegments segments{};  // With no totals, it needs no lists of segments or tiles.
    segments.whole_array = {count_, most_sorted_elsewhere_, wave, Tile::threads,
                            Tile::items_per_thread};
    const int tile_size = segments.whole_array.tile_size_for(arrays_.bound);
    segments.counts = plan_->counts[0];
    segments.key_digits = sizeof(Key);
    segments.tile_size = tile_size;
    segments.tile_capacity =
        static_cast<unsigned>(cuda::ceil_div<std::uint64_t>(arrays_.bound, tile_size));
    return segments;
  }

  [[nodiscard]] std::uint64_t* look_back() const {
    return layout_.look_back.in<std::uint64_t>(plan_);
  }

  Launcher launcher_;
  Arrays<Key, Value> arrays_;
  AnyCount count_;
  Order order_;
  ScratchLayout layout_;
  Plan<Key>* plan_;
  unsigned most_sorted_elsewhere_ = 0;
};

// Tests set `lowest_digit_index` to force buckets, or the MSD sort. Otherwise samples of the keys
// choose.
template <class Policy, class Call, class Count, class Key = typename Call::Key,
          class Value = typename Call::Value>
cudaError_t check_and_sort_flat(const Call& call, const Count& given, Scratch scratch,
                                int lowest_digit_index = choose_by_sample) {
  const auto count = detail::count_from(given);
  if (!call.is_in_range(count.bound, count.bound)) return cudaErrorInvalidValue;
  if (count.bound == 0) return cudaSuccess;
  const ScratchLayout layout =
      flat_scratch_layout<Policy, Key, Value>(count.bound, Call::form == Form::in_place);
  const cudaError_t status = call.prepare(scratch, layout, count.bound, count.span());
  if (status != cudaSuccess) return status;

  void* const memory = first_line_of(scratch.memory());
  Staging staging(memory, layout.spare_values, count.bound,
                  {AnyOffsets(EqualRows(1, count.bound)), count}, scratch.stream());
  const auto arrays = call.arrays(layout, memory, count.bound, staging);
  if (staging.status() != cudaSuccess) return staging.status();
  return FlatSort<Policy, OrderOf<Key>, ValueBits<Value>>(scratch.stream(), arrays, count,
                                                          call.order(), layout, memory)
      .enqueue(call, lowest_digit_index);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sort
