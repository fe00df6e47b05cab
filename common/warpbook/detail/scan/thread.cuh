// One thread's consecutive values in a scan, in shared memory.
#pragma once

#include <cuda/std/functional>
#include <type_traits>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/core/tile.cuh"
#include "warpbook/detail/core/warp.cuh"
#include "warpbook/detail/scan/float_sums.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/operators.cuh"

namespace warpbook::detail {

// Whether no one can tell if the operator is also given zeros past the input's end.
template <class Op, class Total>
inline constexpr bool takes_padding =
    (std::is_arithmetic_v<Total> || is_float16<Total>) &&
    (std::is_same_v<Op, Sum> || std::is_same_v<Op, Min> || std::is_same_v<Op, Max> ||
     std::is_same_v<Op, cuda::std::plus<>> || std::is_same_v<Op, cuda::std::plus<Total>>);

template <class TileHeads, class = void>
inline constexpr bool has_bits = false;
template <class TileHeads>
inline constexpr bool has_bits<TileHeads, std::void_t<decltype(&TileHeads::bits_from)>> = true;

// A whole warp constructs its ThreadScans together. An exclusive scan combines `initial` into each
// head, so every total holds it too. The input's end counts as a head, which keeps what lies past
// it from the operator.
template <class Job, class TileHeads, class Op>
class ThreadScan {
  using Total = typename Job::Total;
  using Packed = Pack<Total>;

 public:
  __device__ ThreadScan(const Job& job, const TileRange& tile, const TileHeads& heads,
                        Total* tile_values, Op op)
      : job_(job),
        heads_(heads),
        op_(op),
        size_(job.tiles.packs_per_thread * Packed::size),
        start_(threadIdx.x * size_),
        packs_(reinterpret_cast<Packed*>(tile_values + start_)),
        count_(tile.count_from(start_, size_)),
        first_head_(min(heads.from(start_, start_ + count_) - start_, count_)) {
    if constexpr (takes_padding<Op, Total>) pad(tile_values, tile.count);
    const unsigned first_inner_head = first_head_ == 0 ? head_after(0) : first_head_;
    // For the whole warp, which would otherwise take both paths in turn.
    const unsigned plain_size = takes_padding<Op, Total> ? count_ : size_;
    is_plain_ = __all_sync(whole_warp, count_ == 0 || first_inner_head == plain_size) != 0;
  }

  [[nodiscard]] __device__ bool has_head() const { return first_head_ < size_; }
  [[nodiscard]] __device__ bool starts_with_head() const { return first_head_ == 0; }

  // Its position in the tile, or the end of this thread's items.
  [[nodiscard]] __device__ unsigned first_head() const { return start_ + first_head_; }

  // Of its last segment.
  [[nodiscard]] __device__ __forceinline__ Total total() const {
    return walk<false>(Total{}, false, [](const Total& total, bool, bool) { return total; });
  }

  // `before` is the total so far of the segment that continues into this thread's items. Without
  // one, the first result of an exclusive scan is left undefined, unless it is a head's.
  __device__ __forceinline__ void scan(const Total& before, bool has_before) const {
    // Adding `before` last rounds at its size only once. Integers do not round, so they carry it.
    const bool carries = std::is_integral_v<Total> && has_before;
    const bool adds_last = !std::is_integral_v<Total> && has_before;
    Total previous = before;
    walk<true>(before, carries, [&](const Total& total, bool is_head, bool is_first_segment) {
      Total inclusive = total;
      if (adds_last && is_first_segment) inclusive = op_(before, total);
      return result_of(inclusive, is_head, previous);
    });
  }

  // The same for a sum of floats.
  template <class Prefixes>
  __device__ __forceinline__ void sum(Prefixes prefixes) const {
    if (starts_with_head()) {
#pragma unroll
      for (Total& prefix : prefixes.near) prefix = empty_sum<Total>;
    }
    Total previous = prefixes.added_to(empty_sum<Total>);
    walk<true>(Total{}, false, [&](Total total, bool is_head, bool is_first_segment) {
      return result_of(is_first_segment ? prefixes.added_to(total) : total, is_head, previous);
    });
  }

 private:
  __device__ __forceinline__ Total result_of(const Total& inclusive, bool is_head,
                                             Total& previous) const {
    const Total exclusive = is_head ? job_.initial.value : previous;
    previous = inclusive;
    return job_.initial.exists ? exclusive : inclusive;
  }

  // Pads the items of the thread in which the input ends. That keeps its warp on the plain walk:
  // the other one's code would have to be fetched for this warp alone, which costs over a
  // microsecond.
  __device__ void pad(Total* tile_values, unsigned end) const {
    const unsigned cut = __ballot_sync(whole_warp, count_ > 0 && count_ < size_);
    if (cut == 0) return;
    const unsigned thread_end = (own_warp() * warp_threads + __ffs(cut)) * size_;
#pragma unroll 1
    for (unsigned i = end + own_lane(); i < thread_end; i += warp_threads) tile_values[i] = Total{};
    __syncwarp();
  }

  [[nodiscard]] __device__ unsigned head_after(unsigned head) const {
    return min(heads_.after(start_ + head, start_ + count_) - start_, count_);
  }

  // Keeps the total since the last head or the thread's first item, and shows it to `result` at
  // each value.
  template <bool Writes, class MakeResult>
  __device__ __forceinline__ Total walk(const Total& total, bool has_total,
                                        MakeResult result) const {
    if (is_plain_) {
      return count_ == 0 ? total : walk_plain<Writes>(total, has_total, result);
    }
    return walk_segments<Writes>(total, has_total, result);
  }

  // In a plain walk the items are all there or padded, and only the first may be a head. So the
  // rest need no test.
  template <bool Writes, class MakeResult>
  __device__ __forceinline__ Total walk_plain(Total total, bool has_total,
                                              MakeResult& result) const {
    const auto walk_pack = [&](Packed& stored, bool is_first) {
      Packed pack = stored;
#pragma unroll
      for (unsigned i = 0; i < Packed::size; ++i) {
        const bool opens = is_first && i == 0;
        const bool is_head = opens && starts_with_head();
        if (!opens || has_total || (is_head && job_.initial.exists)) {
          pack.values[i] = op_(is_head ? job_.initial.value : total, pack.values[i]);
        }
        total = pack.values[i];
        pack.values[i] = result(total, is_head, true);
      }
      if (Writes) stored = pack;
    };
    walk_pack(packs_[0], true);
#pragma unroll 1
    for (unsigned pack = 1; pack < job_.tiles.packs_per_thread; pack += 2) {
      walk_pack(packs_[pack], false);
      walk_pack(packs_[pack + 1], false);
    }
    return total;
  }

  template <bool Writes, class MakeResult>
  __device__ __forceinline__ Total walk_segments(Total total, bool has_total,
                                                 MakeResult& result) const {
    unsigned next_head = first_head_;
    Packed* source = packs_;
#pragma unroll 1
    for (unsigned first = 0; first < count_; first += Packed::size, ++source) {
      Packed pack = *source;
      unsigned bits = 0;
      if constexpr (has_bits<TileHeads>) bits = heads_.bits_from(start_ + first);
#pragma unroll
      for (unsigned i = 0; i < Packed::size; ++i) {
        const bool is_head = has_bits<TileHeads> ? (bits >> i & 1U) != 0 : first + i == next_head;
        const bool exists = first + i < count_;
        const bool continues = exists && !is_head && (i > 0 || first > 0 || has_total);
        if (is_head && !has_bits<TileHeads>) next_head = head_after(next_head);
        Total value = pack.values[i];
        if (continues || (exists && is_head && job_.initial.exists)) {
          value = op_(is_head ? job_.initial.value : total, value);
        }
        total = value;
        pack.values[i] = result(total, is_head, first + i < first_head_);
      }
      if (Writes) *source = pack;
    }
    return total;
  }

  const Job& job_;
  TileHeads heads_;
  mutable Op op_;  // Its operator() need not be const.
  unsigned size_;
  unsigned start_;
  Packed* packs_;
  unsigned count_;
  unsigned first_head_;  // Like the positions in walk(), it counts from start_.
  bool is_plain_;
};

}  // namespace warpbook::detail
