// A filter by flags that reads only the values that it keeps, as a Selection for block.cuh.
//
// A warp closes up positions, not values, and fetches each value once it knows where that goes. By
// then other tiles have stored theirs, so the output must be known to lie apart from the input.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cuda/std/tuple>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/core/warp_tile_load.cuh"
#include "warpbook/detail/select/filter_conditions.cuh"
#include "warpbook/detail/select/thread.cuh"

namespace warpbook::detail {

// Whether the host can see the arrays behind an iterator: it is a pointer, or a zip of such.
template <class Iterator, class = void>
struct Columns {
  static constexpr bool are_known = std::is_pointer_v<Iterator>;

  template <class Use>
  static void for_each(const Iterator& pointer, Use use) {
    use(pointer);
  }
};

template <class Tuple>
inline constexpr bool holds_pointers = false;
template <class... Iterators>
inline constexpr bool holds_pointers<cuda::std::tuple<Iterators...>> =
    (std::is_pointer_v<Iterators> && ...);

template <class Zip>
struct Columns<Zip, std::void_t<decltype(std::declval<Zip>().get_iterator_tuple())>> {
  static constexpr bool are_known =
      holds_pointers<std::decay_t<decltype(std::declval<Zip>().get_iterator_tuple())>>;

  template <class Use>
  static void for_each(const Zip& zip, Use use) {
    cuda::std::apply([&](auto... pointers) { (use(pointers), ...); }, zip.get_iterator_tuple());
  }
};

// The output may be as long as the input.
template <class Input, class Output>
bool lie_apart(const Input& input, const Output& output, std::uint64_t count) {
  bool are_apart = true;
  Columns<Input>::for_each(input, [&](auto* read) {
    Columns<Output>::for_each(output, [&](auto* written) {
      are_apart &= !detail::span_of(read, count).overlaps(detail::span_of(written, count));
    });
  });
  return are_apart;
}

template <class Input, class Flags, class Output>
struct Gather {
  using T = ValueOf<Input>;
  using Total = std::uint64_t;  // The values kept.
  static constexpr std::size_t item_bytes = 1;
  static constexpr unsigned items_per_thread = 28;
  static constexpr unsigned warp_tile_size = warp_threads * items_per_thread;

  struct alignas(128) WarpTile {
    union {
      typename ByFlags<Flags>::Flag flags[warp_tile_size];
      std::uint16_t positions[warp_tile_size];
    };
    unsigned kept;
  };

  Input values;
  ByFlags<Flags> test;
  Output selected;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    test.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(WarpTile& warp_tile, const WarpTileItems& items) const {
    test.start_load(warp_tile.flags, items);
    wait_for_warp_tiles();
    const auto mask = test.template kept<items_per_thread>(warp_tile.flags, items);
    const Prefix kept = warp_prefix(count_bits(mask));
    __syncwarp();
    std::uint16_t* to = warp_tile.positions + kept.before;
#pragma unroll
    for (unsigned i = 0; i < items_per_thread; ++i) {
      if ((mask >> i & 1U) != 0) *to++ = own_lane() * items_per_thread + i;
    }
    if (own_lane() == 0) warp_tile.kept = kept.total;
    return kept.total;
  }

  __device__ __forceinline__ std::uint64_t finish(WarpTile& warp_tile, const WarpTileItems& items,
                                                  Total before) const {
    constexpr int loads = sizeof(T) <= 4 ? 14 : sizeof(T) <= 8 ? 7 : sizeof(T) <= 32 ? 4 : 1;
    const int kept = warp_tile.kept;
    const Input from = detail::advanced(values, items.first);
#pragma unroll 1
    for (int first = own_lane(); first < kept; first += loads * warp_threads) {
      const Output to = detail::advanced(selected, before + first);
      T loaded[loads]{};
#pragma unroll
      for (int i = 0; i < loads; ++i) {
        if (i * warp_threads >= kept - first) continue;
        loaded[i] = detail::value_at(from, warp_tile.positions[first + i * warp_threads]);
      }
#pragma unroll
      for (int i = 0; i < loads; ++i) {
        if (i * warp_threads < kept - first) *detail::advanced(to, i * warp_threads) = loaded[i];
      }
    }
    __syncwarp();
    return before + kept;
  }
};

}  // namespace warpbook::detail
