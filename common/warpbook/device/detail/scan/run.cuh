// One thread's consecutive values in a scan, in shared memory.
#pragma once

#include "warpbook/block/detail/warp.cuh"
#include "warpbook/device/detail/scan/job.cuh"

namespace warpbook::detail {

// A whole warp constructs its runs together. An exclusive scan combines `initial` into each head,
// so every total holds it too.
template <class T, class Result, class Op>
class ScanRun {
 public:
  __device__ ScanRun(const ScanJob<T, Result>& job, const ScanTile& tile, Result* tile_values,
                     Op op)
      : job_(job),
        op_(op),
        size_(job.packs_per_thread * Pack::size),
        packs_(reinterpret_cast<Pack*>(tile_values + threadIdx.x * size_)),
        count_(tile.count_from(threadIdx.x * size_, size_)),
        first_head_(tile.distance_to_head(threadIdx.x * size_)),
        period_(tile.period) {
    const unsigned first_inner_head = first_head_ == 0 ? period_ : first_head_;
    // For the whole warp, which would otherwise take both paths in turn.
    is_plain_ = __all_sync(whole_warp, count_ == 0 || first_inner_head >= size_) != 0;
  }

  [[nodiscard]] __device__ bool has_head() const { return first_head_ < size_; }
  [[nodiscard]] __device__ bool starts_with_head() const { return first_head_ == 0; }

  // Of its last segment.
  [[nodiscard]] __device__ __forceinline__ Result total() const {
    const auto keep = [](const Result& total, bool, bool) { return total; };
    return is_plain_ ? walk<true, false>(keep) : walk<false, false>(keep);
  }

  // `before` is the total so far of the segment that runs into this run. Without one, the first
  // result of an exclusive scan is left undefined, unless it is a head's.
  __device__ __forceinline__ void scan(const Result& before, bool has_before) const {
    Result previous = before;
    const auto result = [&](const Result& total, bool is_head, bool is_first_segment) {
      // Adding `before` last, instead of carrying it along, rounds at its size only once.
      const Result inclusive = has_before && is_first_segment ? op_(before, total) : total;
      const Result exclusive = is_head ? job_.initial : previous;
      previous = inclusive;
      return job_.is_exclusive ? exclusive : inclusive;
    };
    is_plain_ ? walk<true, true>(result) : walk<false, true>(result);
  }

 private:
  using Pack = ScanPack<Result>;

  // Keeps the total since the last head or the run's start, and shows it to `result` at each value.
  // A plain run is whole or empty, and only its first value may be a head.
  template <bool IsPlain, bool Writes, class MakeResult>
  __device__ __forceinline__ Result walk(MakeResult result) const {
    Result total{};
    unsigned next_head = first_head_;
    Pack* source = packs_;
#pragma unroll IsPlain ? 2 : 1
    for (unsigned first = 0; first < count_; first += Pack::size, ++source) {
      Pack pack = *source;
#pragma unroll
      for (unsigned i = 0; i < Pack::size; ++i) {
        const bool is_head = (!IsPlain || i == 0) && first + i == next_head;
        const bool exists = IsPlain || first + i < count_;
        const bool continues = exists && !is_head && (i > 0 || first > 0);
        if (is_head) next_head += period_;
        Result value = pack.values[i];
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

  const ScanJob<T, Result>& job_;
  mutable Op op_;  // Its operator() need not be const.
  unsigned size_;
  Pack* packs_;
  unsigned count_;  // The operator must see none of the places past these.
  unsigned first_head_;
  unsigned period_;
  bool is_plain_;
};

}  // namespace warpbook::detail
