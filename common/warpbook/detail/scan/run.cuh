// One thread's consecutive values in a scan, in shared memory.
#pragma once

#include <type_traits>

#include "warpbook/detail/pack.cuh"
#include "warpbook/detail/scan/job.cuh"
#include "warpbook/detail/warp.cuh"

namespace warpbook::detail {

// A whole warp constructs its runs together. An exclusive scan combines `initial` into each head,
// so every total holds it too. The input's end counts as a head, which keeps what lies past it from
// the operator.
template <class Job, class TileHeads, class Op>
class ScanRun {
  using Total = typename Job::Total;
  using Packed = Pack<Total>;

 public:
  __device__ ScanRun(const Job& job, const ScanTile& tile, const TileHeads& heads,
                     Total* tile_values, Op op)
      : job_(job),
        heads_(heads),
        op_(op),
        size_(job.tiles.packs_per_thread * Packed::size),
        start_(threadIdx.x * size_),
        packs_(reinterpret_cast<Packed*>(tile_values + start_)),
        count_(tile.count_from(start_, size_)),
        first_head_(min(heads.from(start_, start_ + count_) - start_, count_)) {
    const unsigned first_inner_head = first_head_ == 0 ? head_after(0) : first_head_;
    // For the whole warp, which would otherwise take both paths in turn.
    is_plain_ = __all_sync(whole_warp, count_ == 0 || first_inner_head == size_) != 0;
  }

  [[nodiscard]] __device__ bool has_head() const { return first_head_ < size_; }
  [[nodiscard]] __device__ bool starts_with_head() const { return first_head_ == 0; }

  // Its place in the tile, or the run's end.
  [[nodiscard]] __device__ unsigned first_head() const { return start_ + first_head_; }

  // Of its last segment.
  [[nodiscard]] __device__ __forceinline__ Total total() const {
    const auto keep = [](const Total& total, bool, bool) { return total; };
    return is_plain_ ? walk<true, false>(Total{}, false, keep)
                     : walk<false, false>(Total{}, false, keep);
  }

  // `before` is the total so far of the segment that runs into this run. Without one, the first
  // result of an exclusive scan is left undefined, unless it is a head's.
  __device__ __forceinline__ void scan(const Total& before, bool has_before) const {
    // Adding `before` last rounds at its size only once. Integers do not round, so they carry it.
    const bool carries = std::is_integral_v<Total> && has_before;
    const bool adds_last = !std::is_integral_v<Total> && has_before;
    Total previous = before;
    const auto result = [&](const Total& total, bool is_head, bool is_first_segment) {
      Total inclusive = total;
      if (adds_last && is_first_segment) inclusive = op_(before, total);
      const Total exclusive = is_head ? job_.initial : previous;
      previous = inclusive;
      return job_.is_exclusive ? exclusive : inclusive;
    };
    is_plain_ ? walk<true, true>(before, carries, result)
              : walk<false, true>(before, carries, result);
  }

 private:
  [[nodiscard]] __device__ unsigned head_after(unsigned head) const {
    return min(heads_.after(start_ + head, start_ + count_) - start_, count_);
  }

  // Keeps the total since the last head or the run's start, and shows it to `result` at each value.
  // A plain run is whole or empty, and only its first value may be a head.
  template <bool IsPlain, bool Writes, class MakeResult>
  __device__ __forceinline__ Total walk(Total total, bool has_total, MakeResult result) const {
    unsigned next_head = first_head_;
    Packed* source = packs_;
#pragma unroll IsPlain ? 2 : 1
    for (unsigned first = 0; first < count_; first += Packed::size, ++source) {
      Packed pack = *source;
#pragma unroll
      for (unsigned i = 0; i < Packed::size; ++i) {
        const bool is_head = (!IsPlain || i == 0) && first + i == next_head;
        const bool exists = IsPlain || first + i < count_;
        const bool continues = exists && !is_head && (i > 0 || first > 0 || has_total);
        if (!IsPlain && is_head) next_head = head_after(next_head);
        Total value = pack.values[i];
        if (continues || (exists && is_head && job_.is_exclusive)) {
          value = op_(is_head ? job_.initial : total, value);
        }
        total = value;
        pack.values[i] = result(total, is_head, IsPlain || first + i < first_head_);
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
  unsigned first_head_;  // Like the places in walk(), it counts from start_.
  bool is_plain_;
};

}  // namespace warpbook::detail
