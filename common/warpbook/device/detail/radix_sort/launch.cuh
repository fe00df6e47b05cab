// The host's side of the flat sort: checks the call, chooses a path by the count, and enqueues its
// stages.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/count.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/sorting/arguments.cuh"
#include "warpbook/detail/sorting/launch.cuh"
#include "warpbook/device/detail/radix_sort/buckets.cuh"
#include "warpbook/device/detail/radix_sort/fill.cuh"
#include "warpbook/device/detail/radix_sort/plan.cuh"
#include "warpbook/device/detail/radix_sort/scratch.cuh"

namespace warpbook::detail::radix_sort {

// The stages for buckets are launched before it is known whether they have work, which costs about
// 10 microseconds. With few digits to save, only a long sort repays that.
constexpr bool may_leave_buckets(int places, std::uint64_t count) {
  return places >= 4 && count >= (places == 4 ? 1U << 25U : 1U << 21U);
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Policy, class Order, class Value>
class FlatSort {
  using Key = typename Order::Key;
  using Small = SmallTile<Policy, Key>;
  static constexpr std::size_t small_shared_bytes = sizeof(sorting::TeamStorage<Small, Key, Value>);

 public:
  FlatSort(cudaStream_t stream, const sorting::Arrays<Key, Value>& arrays,
           const sorting::ItemCount& count, const Order& order, const sorting::ScratchParts& parts,
           void* scratch)
      : launcher_(stream),
        arrays_(arrays),
        count_(count),
        order_(order),
        parts_(parts),
        plan_(static_cast<Plan<Key>*>(scratch)) {}

  template <class Call>
  cudaError_t run(const Call& call, int lowest_place) {
    if (arrays_.bound <= most_to_merge<Policy, Key>(order_.places) &&
        small_shared_bytes <= launcher_.most_shared_bytes()) {
      sort_by_merging();
      return launcher_.status();
    }

    const bool is_worth_a_sample = may_leave_buckets(order_.places, arrays_.bound);
    if (lowest_place == place_by_sample && !is_worth_a_sample) lowest_place = 0;
    launcher_.launch(make_plan<Order, Value>, {1, sample_threads}, arrays_, count_, order_,
                     lowest_place, static_cast<int>(launcher_.multiprocessors()), plan_);
    if constexpr (sizeof(Key) == 1 && !sorting::is_value<Value>) {
      if (order_.mask == digits - 1) {
        sort_by_counting();
        return launcher_.status();
      }
    }
    call.with_passed_value(arrays_.bound, [&](auto value) { sort_in_passes<decltype(value)>(); });
    if constexpr (can_leave_buckets<Key, Value>) {
      if (lowest_place != 0) sort_buckets();
    }
    return launcher_.status();
  }

 private:
  void sort_by_merging() {
    const std::uint64_t chunks = divide_up(arrays_.bound, Small::size);
    const sorting::ArrayChunks pieces{count_, static_cast<int>(chunks),
                                      static_cast<int>(divide_up(arrays_.bound, chunks))};
    const auto kernel = 4 * Small::rows_for(pieces.chunk_size) > 3 * Small::rows
                            ? sorting::sort_chunks<Small, true, Order, Value>
                            : sorting::sort_chunks<Small, false, Order, Value>;
    launcher_.launch(kernel, {chunks, Small::threads, small_shared_bytes}, arrays_, pieces, order_);
    if (chunks == 1) return;
    sorting::launch_merge<Small, 1>(launcher_, arrays_, pieces, order_, chunks * Small::rows);
  }

  void sort_by_counting() {
    sorting::launch_histogram(launcher_, arrays_, whole_array(1 << 16), order_, &plan_->progress,
                              nullptr);
    const std::uint64_t tiles = divide_up(arrays_.bound, std::uint64_t{fill_threads} * pack_bytes);
    launcher_.launch_overlapping(fill_from_counts<Order>,
                                 {std::min(tiles, 8 * launcher_.multiprocessors()), fill_threads},
                                 arrays_.output.keys, count_, order_, plan_->counts[0]);
  }

  template <class Passed>
  void sort_in_passes() {
    using Large = typename sorting::PassTiles<Policy, Key, Passed>::Large;
    using Medium = typename sorting::PassTiles<Policy, Key, Passed>::Medium;
    const std::uint64_t count = arrays_.bound;
    if (sorting::takes_large_tiles<Policy, Order, Passed>(count, launcher_.most_shared_bytes())) {
      return sorting::sort_in_passes<Policy, Large, Passed>(launcher_, arrays_,
                                                            whole_array(balanced_size<Large>()),
                                                            order_, &plan_->progress, look_back());
    }
    sorting::sort_in_passes<Policy, Medium, Passed>(launcher_, arrays_,
                                                    whole_array(balanced_size<Medium>()), order_,
                                                    &plan_->progress, look_back());
  }

  void sort_buckets() {
    using Medium = typename sorting::PassTiles<Policy, Key, Value>::Medium;
    const sorting::Arrays<Key, Value> arrays = arrays_.in_place();
    const sorting::Lists lists = sorting::make_lists<Key, Value>(
        parts_, plan_, &plan_->buckets, launcher_.most_shared_bytes(), Medium::size,
        sorting::longest_short_bucket);
    const std::uint64_t blocks =
        std::min(divide_up(arrays.bound, std::uint64_t{bucket_warps} * span_size),
                 bucket_blocks_per_multiprocessor * launcher_.multiprocessors());
    launcher_.launch_overlapping(find_buckets<Order, Value>, {blocks, bucket_warps * warp_threads},
                                 arrays, count_, order_, &plan_->progress, lists);
    if (sorting::sort_listed_pieces(launcher_, arrays, lists, {0, arrays.bound}, order_)) {
      sorting::sort_in_passes<Policy, Medium, Value>(launcher_, arrays, lists.long_segments, order_,
                                                     &plan_->buckets.progress, look_back());
    }
  }

  // Tiles shrink until they fill whole waves of blocks.
  template <class Tile>
  int balanced_size() {
    const std::uint64_t wave = std::clamp<std::uint64_t>(
        std::min(launcher_.multiprocessors(), Policy::most_pass_blocks), 1, widest_wave);
    const std::uint64_t tiles = divide_up(arrays_.bound, wave * Tile::size) * wave;
    return Tile::rows_for(divide_up(arrays_.bound, tiles)) * Tile::threads;
  }

  [[nodiscard]] sorting::LongSegments whole_array(int tile_size) const {
    const auto tiles = static_cast<unsigned>(divide_up(arrays_.bound, tile_size));
    return {nullptr, nullptr, nullptr, plan_->counts[0], 1, tiles, sizeof(Key), tile_size, count_};
  }

  [[nodiscard]] std::uint64_t* look_back() const {
    return parts_.look_back.in<std::uint64_t>(plan_);
  }

  Launcher launcher_;
  sorting::Arrays<Key, Value> arrays_;
  sorting::ItemCount count_;
  Order order_;
  sorting::ScratchParts parts_;
  Plan<Key>* plan_;
};

// Tests set `lowest_place` to force buckets. Otherwise a sample of the keys chooses it.
template <class Policy, sorting::Form Kind, class Key, class Value, class Count>
cudaError_t check_and_sort(const sorting::Call<Kind, Key, Value>& call, const Count& given,
                           Scratch scratch, int lowest_place = place_by_sample) {
  const auto count = detail::count_from(given);
  if (!call.is_in_range(count.bound, count.bound)) return cudaErrorInvalidValue;
  if (count.bound == 0) return cudaSuccess;
  const sorting::ScratchParts parts =
      scratch_parts<Policy, Key, Value>(count.bound, Kind == sorting::Form::in_place);
  const cudaError_t status = call.prepare(scratch, parts, count.bound, count.span());
  if (status != cudaSuccess) return status;

  void* const memory = sorting::first_line_of(scratch.memory());
  return FlatSort<Policy, OrderOf<Key>, sorting::ValueBits<Value>>(
             scratch.stream(), call.arrays(parts, memory, count.bound), count, call.order(), parts,
             memory)
      .run(call, lowest_place);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::radix_sort
