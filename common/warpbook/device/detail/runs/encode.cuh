// run_length_encode, as a Selection for detail/select/block.cuh.
//
// A length is the distance from one tail to the next. So a strip keeps only a bit for each item,
// and makes the lengths in the keys' memory once those are stored.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "warpbook/device/detail/runs/keys.cuh"

namespace warpbook::detail::runs {

template <class Policy, class Keys, class RunKeys, class Lengths>
struct Encode {
  using Key = ValueOf<Keys>;
  using Total = RunTotal<std::uint64_t>;
  using End = std::uint16_t;  // The place after a tail.
  static constexpr std::size_t item_bytes = sizeof(Key);
  static constexpr unsigned run_size =
      select_run_size<Key>(std::max(Policy::bytes_per_thread, 8) - sizeof(std::uint64_t),
                           std::max(sizeof(Key), sizeof(End)));

  struct alignas(128) Strip {
    Key keys[std::size_t{warp_threads} * run_size * (sizeof(Key) < sizeof(End) ? sizeof(End) : 1)];
    RunMask<run_size> tails[warp_threads];
    RunCounts counts;
  };

  KeyColumn<Keys, RunKeys> column;
  Lengths lengths;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    column.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(Strip& strip, const StripItems& items) const {
    const FoundRuns<run_size> found = column.template find_runs<run_size>(strip.keys, items);
    strip.tails[own_lane()] = found.tails;
    if (own_lane() == 0) strip.counts = found.in_strip;
    const unsigned lanes = __ballot_sync(whole_warp, found.heads != 0);
    const unsigned own_last = own_lane() * run_size + 63 - __clzll(found.heads);
    const unsigned last_head = lanes == 0 ? 0 : from_lane(own_last, 31 - __clz(lanes));
    return {found.in_strip.heads, items.count - last_head};
  }

  __device__ __forceinline__ std::uint64_t finish(Strip& strip, const StripItems& /*items*/,
                                                  const Total& before) const {
    const RunCounts counts = strip.counts;
    column.store(strip.keys, counts.heads, before.heads);
    if (counts.tails > 0) store_lengths(strip, counts, before);
    return before.heads + counts.heads;
  }

 private:
  __device__ __forceinline__ void store_lengths(Strip& strip, const RunCounts& counts,
                                                const Total& before) const {
    RunMask<run_size> tails = strip.tails[own_lane()];
    End* const ends = reinterpret_cast<End*>(strip.keys);
    End* own = ends + LaneSums(count_bits(tails)).before;
    __syncwarp();
    for (; tails != 0; tails &= tails - 1) *own++ = own_lane() * run_size + __ffsll(tails);
    __syncwarp();

    const Lengths results = detail::advanced(lengths, counts.first_result(before.heads));
    const std::uint64_t earlier = counts.continues ? before.last : 0;
    for (unsigned i = own_lane(); i < counts.tails; i += warp_threads) {
      const std::uint64_t length = i == 0 ? earlier + ends[0] : ends[i] - ends[i - 1];
      *detail::advanced(results, i) = detail::convert<TotalFor<std::uint64_t*, Lengths>>(length);
    }
  }
};

}  // namespace warpbook::detail::runs
