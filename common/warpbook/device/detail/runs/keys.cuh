// Finds the runs in a warp's strip of keys, and closes up their first keys.
//
// A head is a run's first item, and a tail its last. The strip that has the head writes the key,
// and the strip that has the tail writes the total.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/convert.cuh"
#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/select/run.cuh"
#include "warpbook/detail/strip_load.cuh"
#include "warpbook/detail/strip_store.cuh"

namespace warpbook::detail::runs {

// Of a whole strip.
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
  RunMask<Size> heads;  // Of this thread's items.
  RunMask<Size> tails;
  unsigned tails_before;  // In the earlier lanes.
  RunCounts in_strip;
};

// The heads of a stretch of items, and the total of its last run's items.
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

  // It also waits for any other strip that the warp has started to load.
  template <unsigned Size>
  __device__ __forceinline__ FoundRuns<Size> find_runs(Key* strip, const StripItems& items) const {
    using Mask = RunMask<Size>;
    detail::load_strip<false>(strip, detail::advanced(keys, items.first), items.count);
    // In place, the key before the strip may be overwritten at any time, but only with itself.
    const bool looks_back = own_lane() == 0 && items.first > 0;
    const bool looks_ahead = own_lane() == warp_threads - 1 && !items.is_last;
    Key outside{};
    if (looks_back || looks_ahead) {
      outside = detail::value_at(keys, looks_back ? items.first - 1 : items.first + items.count);
    }
    wait_for_strips();

    const HeldRun<Key, Size> run(strip);
    const unsigned count = items.in_run<Size>();
    const Key previous = own_lane() == 0 ? outside : strip[own_lane() * Size - 1];
    const bool opens_input = own_lane() == 0 && !looks_back;
    Mask heads = count > 0 && (opens_input || differ(previous, run.items[0])) ? 1 : 0;
#pragma unroll
    for (unsigned i = 1; i < Size; ++i) {
      // Comparing numbers past the input's end does no harm, and spares a test.
      const bool compares = std::is_arithmetic_v<Key> || i < count;
      if (compares && differ(run.items[i - 1], run.items[i])) heads |= Mask{1} << i;
    }
    heads &= items.run_mask<Size>();

    const unsigned first_heads = __ballot_sync(whole_warp, (heads & 1U) != 0);
    const bool ends_input = items.is_last && count > 0 && own_lane() * Size + count == items.count;
    const bool ends_run = looks_ahead ? differ(run.items[Size - 1], outside)
                                      : ends_input || (first_heads >> own_lane() & 2U) != 0;
    const Mask tails = heads >> 1U | (ends_run ? Mask{1} << (count - 1) : 0);

    const LaneSums sums(count_bits(heads) | count_bits(tails) << 16U);
    __syncwarp();
    run.write(heads, strip + (sums.before & 0xFFFFU));
    return {heads,
            tails,
            sums.before >> 16U,
            {sums.total & 0xFFFFU, sums.total >> 16U, (first_heads & 1U) == 0}};
  }

  __device__ __forceinline__ void store(const Key* strip, unsigned heads,
                                        std::uint64_t heads_before) const {
    if (heads > 0) detail::store_strip(detail::advanced(run_keys, heads_before), strip, heads);
  }

 private:
  __device__ static bool differ(const Key& a, const Key& b) {
    return !(detail::promoted(a) == detail::promoted(b));
  }
};

}  // namespace warpbook::detail::runs
