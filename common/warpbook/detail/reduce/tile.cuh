// One block's work in a reduction: read a tile, and combine its threads.
//
// A Reduction says what becomes of the values:
//   Total                     what is combined; `identity` is the total of no values
//   is_exact                  whether every order gives the same bits
//   of_pack(pack, index)      the total of the consecutive values that start at this index
//   op(a, b)                  associative and commutative
//   finish(total)             called once, by one thread
#pragma once

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <type_traits>

#include "warpbook/detail/core/iterators.cuh"
#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

enum class Reading : std::uint8_t {
  aligned,     // In 16-byte loads.
  after_head,  // The same, once the values before the first boundary are taken singly.
  same_packs,  // Value by value, but in the same order, so that floats round the same way.
  striped,     // Value by value, with neighbours in neighbouring threads.
};

template <class T, Reading How, int Threads, int Loads>
struct ReduceTile {
  static constexpr int threads = Threads;
  static constexpr Reading reading = How;
  static constexpr bool is_aligned = How == Reading::aligned || How == Reading::after_head;
  static constexpr unsigned pack = How == Reading::striped ? 1 : pack_size<T>;
  static constexpr unsigned loads = How == Reading::striped && sizeof(T) <= 8 ? 4 * Loads : Loads;
  static constexpr unsigned size = pack * loads * Threads;
};

// This thread's share of the `count` values from index `first` on, at most a tile. Packs are
// striped over the threads, so that each load of a warp reads 512 adjacent bytes.
template <class Tile, bool IsWhole = false, class Iterator, class Reduction,
          class Total = typename Reduction::Total>
__device__ __forceinline__ Total reduce_share_of_tile(Iterator values, std::uint64_t first,
                                                      unsigned count, Reduction& reduction) {
  const unsigned packs = count / Tile::pack;
  const auto position = [](unsigned load) {
    return (threadIdx.x + load * Tile::threads) * Tile::pack;
  };
  const auto exists = [&](unsigned load) {
    return IsWhole || threadIdx.x + load * Tile::threads < packs;
  };
  const Iterator tile = detail::advanced(values, first);
  const Iterator own = detail::advanced(tile, position(0));

  // Every load is issued before the first is used, so that their latencies overlap.
  decltype(detail::load_pack<Tile::is_aligned, Tile::pack>(own)) loaded[Tile::loads]{};
#pragma unroll
  for (unsigned i = 0; i < Tile::loads; ++i) {
    if (!exists(i)) continue;
    loaded[i] = detail::load_pack<Tile::is_aligned, Tile::pack>(
        detail::advanced(own, i * Tile::threads * Tile::pack));
  }
  Total total = reduction.identity;
  const unsigned leftover = packs * Tile::pack + threadIdx.x;  // Too few to fill a last pack.
  if (!IsWhole && leftover < count) {
    total = reduction.of_pack(detail::load_pack<false, 1>(detail::advanced(tile, leftover)),
                              first + leftover);
  }

#pragma unroll
  for (unsigned i = 0; i < Tile::loads; ++i) {
    if (!exists(i)) continue;
    const auto pack = detail::same_bits<Pack<ValueOf<Iterator>, Tile::pack>>(loaded[i]);
    total = reduction.op(total, reduction.of_pack(pack, first + position(i)));
  }
  return total;
}

// Only thread 0 receives the result. Two calls need a barrier between them.
// Inlined by force, like the function above: under -G -rdc it would outgrow the kernel's registers.
template <int Threads, class Total, class Op>
__device__ __forceinline__ Total reduce_across_block(const Total& value, Op op) {
  constexpr bool is_extreme = std::is_same_v<Op, Min> || std::is_same_v<Op, Max>;
  if constexpr (is_extreme && std::is_integral_v<Total> &&
                (sizeof(Total) < sizeof(int) || std::is_same_v<Total, int>)) {
    // In `int`, because as bytes they take so many registers that a multiprocessor holds only one
    // block. Not by `op`, whose guard against the compiler would triple the instructions of each
    // step: an iterator's values have had that guard in value_at.
    const auto best = [](int a, int b) {
      return (std::is_same_v<Op, Min> ? a < b : b < a) ? a : b;
    };
    return static_cast<Total>(detail::reduce_across_block<Threads>(int{value}, best));
  } else if constexpr (std::is_same_v<Op, Sum> && std::is_arithmetic_v<Total>) {
    // Told that it is a sum, CUB adds a warp's 32-bit integers in one instruction from sm_80 on.
    using BlockReduce = cub::BlockReduce<SumType<Total>, Threads>;
    __shared__ typename BlockReduce::TempStorage storage;
    return static_cast<Total>(BlockReduce(storage).Sum(static_cast<SumType<Total>>(value)));
  } else if constexpr (Threads > 256 && Threads % warp_threads == 0) {
    // BlockReduce would leave one thread to combine all the warps' totals in turn.
    using WarpReduce = cub::WarpReduce<Total>;
    constexpr int warps = Threads / warp_threads;
    __shared__ typename WarpReduce::TempStorage storages[warps];
    __shared__ cub::Uninitialized<Total[warps]> of_warps;
    const Total of_warp = WarpReduce(storages[own_warp()]).Reduce(value, op);
    if (own_lane() == 0) of_warps.Alias()[own_warp()] = of_warp;
    __syncthreads();
    if (own_warp() > 0) return value;
    return WarpReduce(storages[0]).Reduce(of_warps.Alias()[own_lane() % warps], op, warps);
  } else {
    using BlockReduce = cub::BlockReduce<Total, Threads>;
    __shared__ typename BlockReduce::TempStorage storage;
    return BlockReduce(storage).Reduce(value, op);
  }
}

}  // namespace warpbook::detail
