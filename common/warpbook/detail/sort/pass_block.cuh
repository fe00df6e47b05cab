// One block's work in one pass: it sorts tile after tile by the pass's digit, and writes each
// tile's bins to where they belong. sort_tiles() lists the phases.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/radix_rank/rank.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/long_segments.cuh"
#include "warpbook/detail/sort/pass_destinations.cuh"
#include "warpbook/detail/sort/pass_schedule.cuh"
#include "warpbook/detail/sort/pass_store.cuh"

namespace warpbook::detail::sort {

template <class Tile, class Order, class Carried>
struct PassStorage {
  static_assert(Tile::threads >= radix && Tile::threads % warp_threads == 0,
                "A pass needs whole warps, and a thread for each of 256 digits.");
  using Rank = RadixRank<Tile::threads, Tile::items_per_thread, digit_bits>;

  SortedTile<Tile::threads, Tile::size, typename Order::Key, Carried> sorted;
  typename Rank::Storage rank;
  DigitStarts starts;
  // These are read anew after each barrier, which saves registers, and stops the compiler from
  // keeping every key's digit.
  alignas(16) Pass<Order, Carried> passes[max_passes];
  int pass_count;
  HeldTile held[4];  // A ring, with the block's tile and its next two.
};

// Loads a thread's share of a warp-striped tile. `left` counts from its first item to the end.
template <class T, class Register, int ItemsPerThread>
__device__ __forceinline__ void load_items(const T* first, int items_per_thread, int left,
                                           Register padding, Register (&items)[ItemsPerThread]) {
  detail::for_each_item<ItemsPerThread>(items_per_thread, [&](int item) {
    items[item] = item * warp_threads < left ? first[std::ptrdiff_t{item} * warp_threads] : padding;
  });
}

// The whole block calls each method. Its first 256 threads each look after one digit, and its last
// thread draws the tiles.
template <class Order, class Value, class Tile, class Carried>
class PassBlock {  // NOLINT(clang-analyzer-optin.performance.Padding): it lives in registers.
  using Key = typename Order::Key;
  using Storage = PassStorage<Tile, Order, Carried>;

 public:
  __device__ __forceinline__ PassBlock(Storage& storage, const Pass<Order, Carried>& pass,
                                       const LongSegments& segments,
                                       const Destinations& destinations, std::uint64_t bound,
                                       const Order& order)
      : storage_(storage),
        pass_(pass),
        segments_(segments),
        destinations_(destinations),
        bound_(bound),
        order_(order) {}

  // Sorts the tile that the block holds, and then those that draw_tile() gives, until there are no
  // more. Returns how many it sorted.
  template <class DrawTile>
  __device__ __forceinline__ unsigned sort_tiles(DrawTile draw_tile) {
    unsigned turn = 0;
    for (; held(turn).extent.size != 0; ++turn) {
      const HeldTile& tile = held(turn);
      if (!is_loaded_) {
        load_tile(tile.extent);
        if (draws_tiles_ && turn == 0) held(1) = draw_tile();
      }
      if constexpr (can_be_index<Carried>) make_indices(tile.extent);

      count_and_post(tile);

      const TileExtent next = held(turn + 1).extent;
      rank_and_load_next(next);
      if (draws_tiles_) held(turn + 2) = next.size == 0 ? HeldTile{} : draw_tile();

      if (has_digit_) {
        find_destination(tile);
      } else {
        count_next_early();
      }
      __syncthreads();

      store_tile(tile.extent);
    }
    return turn;
  }

 private:
  [[nodiscard]] __device__ __forceinline__ HeldTile& held(unsigned turn) const {
    return storage_.held[turn % 4];
  }

  // For what was not loaded ahead: the block's first tile, and a warp tile that is not full.
  __device__ __forceinline__ void load_tile(const TileExtent& tile) {
    const auto from = in_global_memory(pass_.from, tile.start + first_);
    const int left = tile.size - first_;
    load_items(from.keys, items_per_thread_, left, order_.last_key_in(pass_.digit_index), keys_);
    if constexpr (is_value<Carried>) {
      load_items(from.values, items_per_thread_, left & pass_.value_mask, Carried{}, values_);
    }
  }

  // The first pass of an argsort has no values to load.
  __device__ __forceinline__ void make_indices(const TileExtent& tile) {
    if (pass_.value_mask != 0) return;
    const Carried index = tile.start - segments_.segment(tile.segment).begin + first_;
    for_each_item<Tile::items_per_thread>(
        items_per_thread_, [&](int item) { values_[item] = index + item * warp_threads; });
  }

  // Posts the counts at once, since the later tiles wait for them.
  __device__ __forceinline__ void count_and_post(const HeldTile& tile) {
    if (has_digit_) destinations_.prepare(tile, segments_, pass_.digit_index);
    if (has_digit_ || !is_loaded_) rank_.count_in_warp(keys_, pass_.digit_of);
    rank_.join_counts();
    if (has_digit_) destinations_.post(tile, rank_.digit_count(threadIdx.x));
  }

  // Sorts the tile into shared memory. As each item leaves its register, the next tile's item is
  // loaded there, so memory works while the block ranks.
  __device__ __forceinline__ void rank_and_load_next(const TileExtent& next) {
    const int warp_end = (own_warp() + 1) * items_per_thread_ * warp_threads;
    is_loaded_ = warp_end <= next.size;
    const bool loads_values = is_value<Carried> && warp_end <= (next.size & pass_.value_mask);
    const auto from = in_global_memory(pass_.from, next.start + first_);
    rank_.for_each_rank(keys_, pass_.digit_of, [&](int item, int position) {
      storage_.sorted.put(position, keys_[item], values_[item]);
      const int ahead = item * warp_threads;
      if (is_loaded_) keys_[item] = from.keys[ahead];
      if (loads_values) values_[item] = from.values[ahead];
    });
  }

  // Waits to learn where this thread's bin goes. The padding was ranked last, and is cut off here.
  // So is what overlapping segments, from bad offsets, would send past the arrays.
  __device__ __forceinline__ void find_destination(const HeldTile& tile) {
    const int offset = rank_.digit_offset(threadIdx.x);
    const int count = rank_.digit_count(threadIdx.x);
    const std::uint64_t start = destinations_.find(tile, count);
    const int size = min(count, tile.extent.size - offset);
    storage_.sorted.set_bin({start, offset, start + size <= bound_ ? size : 0});
  }

  // The warps with no digit would be idle during that wait, so they do their share of the next
  // count_and_post().
  __device__ __forceinline__ void count_next_early() {
    if (!is_loaded_) return;
    __syncwarp();
    rank_.count_in_warp(keys_, pass_.digit_of);
  }

  // The last pass widens the indices that were carried in 32 bits.
  __device__ __forceinline__ void store_tile(const TileExtent& tile) const {
    const auto to = in_global_memory(pass_.to, 0);
    if (std::is_same_v<Carried, Value> || pass_.is_last) {
      const Items<Key, Value> as_values{to.keys, reinterpret_cast<Value*>(to.values)};
      storage_.sorted.store(as_values, tile.size, has_short_bins_, pass_.digit_of);
    } else {
      storage_.sorted.store(to, tile.size, has_short_bins_, pass_.digit_of);
    }
  }

  Storage& storage_;
  const Pass<Order, Carried>& pass_;
  const LongSegments& segments_;
  const Destinations& destinations_;
  const std::uint64_t bound_;
  const Order& order_;

  const bool draws_tiles_ = threadIdx.x == Tile::threads - 1;
  const bool has_digit_ = threadIdx.x < radix;
  const int items_per_thread_ = segments_.tile_size / Tile::threads;
  const bool has_short_bins_ = destinations_.has_few_tiles() &&
                               segments_.tile_size * (sizeof(Key) + bytes_of<Carried>) <= 40 << 10;
  typename Storage::Rank rank_{storage_.rank, threadIdx.x, items_per_thread_};
  const int first_ = rank_.position(0);

  typename Order::Word keys_[Tile::items_per_thread]{};
  Carried values_[Tile::items_per_thread]{};
  bool is_loaded_ = false;  // Whether those hold this warp's share of the coming tile.
};

}  // namespace warpbook::detail::sort
