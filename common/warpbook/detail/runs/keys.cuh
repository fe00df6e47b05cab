// Finds the runs in a warp's warp tile of keys, and closes up their first keys.
//
// A head is a run's first item, and a tail its last. The warp tile that has the head writes the
// key, and the warp tile that has the tail writes the total.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/convert.cuh"
#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/prefetch.cuh"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/core/warp_tile_store.cuh"
#include "warpbook/detail/select/thread.cuh"

namespace warpbook::detail::runs {

// Of a whole warp tile.
struct RunCounts {
  unsigned heads;
  unsigned tails;
  bool continues;  // Whether its first item is no head.

  // The index of the run of its first tail.
  [[nodiscard]] __device__ std::uint64_t first_result(std::uint64_t heads_before) const {
    return heads_before - (continues ? 1 : 0);
  }
};

template <unsigned Size>
struct FoundRuns {
  ItemMask<Size> heads;  // Of this thread's items.
  ItemMask<Size> tails;
  unsigned tails_before;  // In the earlier lanes.
  RunCounts in_warp_tile;
};

// The heads of some consecutive items, and the total of its last run's items.
template <class T>
struct RunTotal {
  std::uint64_t heads;
  T last;
};

template <class Op>
struct JoinRunTotals {
  Op op;

  template <class T>
  __device__ __forceinline__ RunTotal<T> operator()(const RunTotal<T>& a, RunTotal<T> b) {
    if (b.heads == 0) b.last = op(a.last, b.last);
    b.heads += a.heads;
    return b;
  }
};

template <class Keys, class RunKeys>
struct KeyColumn {
  using Key = ValueOf<Keys>;

  Keys keys;
  RunKeys run_keys;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(keys, first), count);
  }

  // It also waits for any other warp tile that the warp has started to load.
  template <unsigned Size>
  __device__ __forceinline__ FoundRuns<Size> find_runs(Key* warp_tile,
                                                       const WarpTileItems& items) const {
    using Mask = ItemMask<Size>;
    detail::load_warp_tile<false>(warp_tile, detail::advanced(keys, items.first), items.count);
    // In place, the key before the warp tile may be overwritten at any time, but only with itself.
    const bool looks_back = own_lane() == 0 && items.first > 0;
    const bool looks_ahead = own_lane() == warp_threads - 1 && !items.is_last;
    Key outside{};
    if (looks_back || looks_ahead) {
      outside = detail::value_at(keys, looks_back ? items.first - 1 : items.first + items.count);
    }
    wait_for_warp_tiles();

    const ThreadItems<Key, Size> own(warp_tile);
    const unsigned count = items.thread_count<Size>();
    const Key previous = own_lane() == 0 ? outside : warp_tile[own_lane() * Size - 1];
    const bool opens_input = own_lane() == 0 && !looks_back;
    Mask heads = count > 0 && (opens_input || differ(previous, own.items[0])) ? 1 : 0;
#pragma unroll
    for (unsigned i = 1; i < Size; ++i) {
      // Comparing numbers past the input's end does no harm, and spares a test.
      const bool compares = std::is_arithmetic_v<Key> || i < count;
      if (compares && differ(own.items[i - 1], own.items[i])) heads |= Mask{1} << i;
    }
    heads &= items.item_mask<Size>();

    const unsigned first_heads = __ballot_sync(whole_warp, (heads & 1U) != 0);
    const bool ends_input = items.is_last && count > 0 && own_lane() * Size + count == items.count;
    const bool ends_run = looks_ahead ? differ(own.items[Size - 1], outside)
                                      : ends_input || (first_heads >> own_lane() & 2U) != 0;
    const Mask tails = heads >> 1U | (ends_run ? Mask{1} << (count - 1) : 0);

    const Prefix sums = warp_prefix(count_bits(heads) | count_bits(tails) << 16U);
    __syncwarp();
    own.write(heads, warp_tile + (sums.before & 0xFFFFU));
    return {heads,
            tails,
            sums.before >> 16U,
            {sums.total & 0xFFFFU, sums.total >> 16U, (first_heads & 1U) == 0}};
  }

  __device__ __forceinline__ void store(const Key* warp_tile, unsigned heads,
                                        std::uint64_t heads_before) const {
    if (heads > 0) {
      detail::store_warp_tile(detail::advanced(run_keys, heads_before), warp_tile, heads);
    }
  }

 private:
  __device__ static bool differ(const Key& a, const Key& b) {
    return !(detail::promoted(a) == detail::promoted(b));
  }
};

}  // namespace warpbook::detail::runs
