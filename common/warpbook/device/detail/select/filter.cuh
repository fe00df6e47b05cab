// A filter or a partition, as a Selection for detail/select/block.cuh.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/select/run.cuh"
#include "warpbook/detail/strip_load.cuh"
#include "warpbook/detail/strip_store.cuh"

namespace warpbook::detail::select {

// Where a filter's rejected values go.
struct Nowhere {};

template <class Policy, class Input, class Test, class Output, class Rejected>
struct Filter {
  using T = ValueOf<Input>;
  using Total = std::uint64_t;  // The values kept.
  static constexpr bool is_partition = !std::is_same_v<Rejected, Nowhere>;
  static constexpr std::size_t item_bytes = sizeof(T) + Test::flag_bytes;
  static constexpr unsigned run_size = select_run_size<T>(Policy::bytes_per_thread, item_bytes);
  static constexpr unsigned strip_size = warp_threads * run_size;

  struct alignas(128) Strip {
    // The rejected values follow the kept ones, from the next whole pack on.
    T values[strip_size + (is_partition ? pack_size<T> : 0)];
    alignas(16) typename Test::Flag flags[Test::flag_bytes > 0 ? strip_size : 1];
    unsigned kept;
  };

  Input values;
  Test test;
  Output selected;
  Rejected rejected;

  __device__ __forceinline__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(values, first), count);
    test.prefetch(first, count);
  }

  __device__ __forceinline__ Total start(Strip& strip, const StripItems& items) const {
    detail::load_strip<false>(strip.values, detail::advanced(values, items.first), items.count);
    test.start_load(strip.flags, items);
    wait_for_strips();
    const HeldRun<T, run_size> run(strip.values);
    const RunMask<run_size> mask = test.kept(run, strip.flags, items);
    const LaneSums kept(count_bits(mask));
    __syncwarp();
    run.write(mask, strip.values + kept.before);
    if constexpr (is_partition) {
      const unsigned rejected_before = own_lane() * run_size - kept.before;
      run.write(~mask & items.run_mask<run_size>(),
                rejected_in(strip, kept.total) + rejected_before);
    }
    if (own_lane() == 0) strip.kept = kept.total;
    return kept.total;
  }

  __device__ __forceinline__ std::uint64_t finish(Strip& strip, const StripItems& items,
                                                  Total before) const {
    const unsigned kept = strip.kept;
    if (kept > 0) detail::store_strip(detail::advanced(selected, before), strip.values, kept);
    if constexpr (is_partition) {
      detail::store_strip(detail::advanced(rejected, items.first - before),
                          rejected_in(strip, kept), items.count - kept);
    }
    return before + kept;
  }

 private:
  __device__ static T* rejected_in(Strip& strip, unsigned kept) {
    return strip.values + (kept + pack_size<T> - 1) / pack_size<T> * pack_size<T>;
  }
};

}  // namespace warpbook::detail::select
