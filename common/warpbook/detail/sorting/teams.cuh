// Pieces that fit in shared memory: a team, which is a warp or a block, sorts each by every digit
// that varies in it.
//
// The keys stay where they were loaded. What moves is a 32-bit tag for each: two of its digits, and
// its origin. After two digits, each tag fetches the next two from its key. So a digit costs the
// same whatever the width of the keys and values.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/build.h"
#include "warpbook/detail/key_order.cuh"
#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/radix_rank.cuh"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/pieces.cuh"
#include "warpbook/detail/sorting/values.cuh"
#include "warpbook/detail/sorting/variation.cuh"

namespace warpbook::detail::sorting {

template <class Team>
inline constexpr int teams_per_block = Team::threads == warp_threads ? 4 : 1;

template <class Team, class Key, class Value>
struct TeamStorage {
  static_assert(Team::size <= 65536, "A position in a tile must fit in 16 bits.");
  static_assert(Team::threads % warp_threads == 0, "A tile is sorted by whole warps.");
  using Rank = RadixRank<Team::threads, Team::rows, digit_bits, false>;

  struct Sorting {
    unsigned tags[Team::size];
    Key keys[Team::size];
  };

  typename Rank::Storage rank;
  alignas(16) unsigned variations[Team::threads / warp_threads];
  union {
    Sorting sorting;
    Staged<Value> staging[Team::size];
  };
};

template <class Team, class Order, class Value, class Key = typename Order::Key>
__device__ __forceinline__ void sort_piece(TeamStorage<Team, Key, Value>& storage,
                                           const Arrays<Key, Value>& arrays, const Piece& piece,
                                           int rows, const Order& order) {
  using Word = typename Order::Word;
  constexpr unsigned origin_mask = 0xFFFF;
  typename TeamStorage<Team, Key, Value>::Rank rank(storage.rank, threadIdx.x % Team::threads,
                                                    rows);
  const auto for_each_row = [&](auto use) { detail::for_each_row<Team::rows>(rows, use); };
  const int first = rank.position(0);
  const int left = piece.size() - first;
  unsigned* const sorted_tags = storage.sorting.tags;
  Key* const keys = storage.sorting.keys;

  // 1. Load. Padding starts last and sorts last, so it stays past the real keys. No float is last
  // by every digit of a descending sort, so among floats the padding's tags are set apart.
  const auto padding = [&](int row) {
    return Order::is_integer || row * warp_threads < left ? 0 : ~origin_mask;
  };
  const Key* const from = arrays.input.keys + piece.start();
  const Key first_key = from[0];
  Word loaded[Team::rows]{};
  for_each_row([&](int row) {
    loaded[row] = row * warp_threads < left ? (from + first)[row * warp_threads] : order.last_key();
  });
  sync_threads<Team::threads>();  // The last piece has left the storage.
  unsigned tags[Team::rows]{};
  Differences<Word> differences;
  const auto field_of = [&](Key key) -> Word { return order.field(key) >> order.begin_bit; };
  // Computed ahead of the rows, this saves 16-bit keys up to 6% and costs 32-bit ones up to 14%.
  const Word early_first_field = field_of(first_key);
  for_each_row([&](int row) {
    const int slot = first + row * warp_threads;
    keys[slot] = loaded[row];
    const Word field = field_of(loaded[row]);
    tags[row] = static_cast<unsigned>(field) << 16U | slot | padding(row);
    if (row * warp_threads < left) {
      differences.add(field, sizeof(Key) == 2 ? early_first_field : field_of(first_key));
    }
  });
  __syncwarp();
  const Variation variation = Team::threads == warp_threads
                                  ? differences.in_warp()
                                  : differences.in_block(storage.variations);

  // 2. Sort the tags.
  int tagged_place = 0;
#pragma unroll 1
  for (unsigned places = from_lane(variation.places_to_sort(), 0); places != 0;
       places &= places - 1) {
    const int place = __ffs(places) - 1;
    if (place >= tagged_place + 2) {
      tagged_place = place;
      const int shift = order.begin_bit + place * digit_bits;
      for_each_row([&](int row) {
        const Word field = order.field(keys[tags[row] & origin_mask]);
        tags[row] =
            __byte_perm(tags[row], static_cast<unsigned>(field >> shift), 0x5410) | padding(row);
      });
    }
    const unsigned selector = 0x4442 + place - tagged_place;
    const auto digit_of = [=](unsigned tag) { return __byte_perm(tag, 0, selector); };
    rank.count_digits(tags, digit_of);
    rank.for_each_rank(tags, digit_of, [&](int row, int to) { sorted_tags[to] = tags[row]; });
    sync_threads<Team::threads>();
    for_each_row([&](int row) { tags[row] = sorted_tags[first + row * warp_threads]; });
  }

  // 3. Store. Chunks go to the spare array, from which they are merged.
  const bool is_whole = piece.chunks == 1;
  if (is_whole && arrays.is_in_place() && variation.bits == 0) return;
  Key* const to = (is_whole ? arrays.output.keys : arrays.spare.keys) + piece.start() + first;
  Permutation<Team::threads, Team::rows> permutation{first, rows, {}};
  auto& origins = permutation.origins;
  for_each_row([&](int row) {
    origins[row] =
        row * warp_threads < left ? static_cast<int>(tags[row] & origin_mask) : no_origin;
  });
  permutation.for_each_slot([&](int row, int ahead) { to[ahead] = keys[origins[row]]; });
  permutation.move_or_number(
      arrays.input.values, is_whole ? arrays.output.values : arrays.spare.values, piece.start(),
      storage.staging, [&](int row) { return piece.offset_of(piece.chunk) + origins[row]; });
}

inline namespace WARPBOOK_DETAIL_BUILD {

template <class Team, class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(teams_per_block<Team>* Team::threads,
                                  Team::blocks_per_multiprocessor)
    sort_pieces(Arrays<Key, Value> arrays, PieceList pieces, Order order) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  constexpr int teams = teams_per_block<Team>;
  const int team = teams == 1 ? 0 : from_lane(own_warp(), 0);  // So that it is seen to be uniform.
  auto& storage = dynamic_shared<TeamStorage<Team, Key, Value>[teams]>()[team];

  const std::uint64_t count = pieces.size();
  const unsigned stride = gridDim.x * teams;
  for (std::uint64_t index = blockIdx.x * teams + team; index < count; index += stride) {
    const Piece piece = pieces[index];
    sorting::prefetch_items<Team::threads>(arrays.input.values, piece.start(), piece.size());
    if (index + stride < count) {
      const Piece next = pieces[index + stride];
      sorting::prefetch_items<Team::threads>(arrays.input.keys, next.start(), next.size());
    }
    const int rows = from_lane(Team::rows_for(piece.size()), 0);
    sorting::sort_piece<Team>(storage, arrays, piece, rows, order);
  }
}

// A block for each chunk. A small sort is mostly latency, so nothing else comes before its loads.
// With AllRows there is no branch between rows either, which pays once most of them are in use.
template <class Team, bool AllRows, class Order, class Value, class Key = typename Order::Key>
__global__ void __launch_bounds__(Team::threads)
    sort_chunks(Arrays<Key, Value> arrays, ArrayChunks chunks, Order order) {
  let_next_kernel_start();
  const Piece piece = chunks[blockIdx.x];
  if (piece.size() <= 0) return;
  const int rows = AllRows ? Team::rows : from_lane(Team::rows_for(piece.size()), 0);
  sorting::sort_piece<Team>(dynamic_shared<TeamStorage<Team, Key, Value>>(), arrays, piece, rows,
                            order);
}

}  // namespace WARPBOOK_DETAIL_BUILD
}  // namespace warpbook::detail::sorting
