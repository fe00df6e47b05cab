// The two ways to say which values a filter keeps.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/iterators.cuh"
#include "warpbook/detail/select/run.cuh"
#include "warpbook/detail/spans.h"
#include "warpbook/detail/strip_load.cuh"

namespace warpbook::detail::select {

template <class Predicate>
struct ByPredicate {
  static constexpr std::size_t flag_bytes = 0;
  using Flag = bool;

  Predicate predicate;

  [[nodiscard]] static Span span(std::uint64_t /*bound*/) { return {}; }
  __device__ void prefetch(std::uint64_t /*first*/, unsigned /*count*/) const {}
  __device__ void start_load(Flag* /*strip*/, const StripItems& /*items*/) const {}

  template <class T, unsigned Size>
  __device__ __forceinline__ RunMask<Size> kept(const HeldRun<T, Size>& run, const Flag* /*strip*/,
                                                const StripItems& items) const {
    Predicate passes = predicate;  // Its operator() need not be const.
    const unsigned count = items.in_run<Size>();
    RunMask<Size> mask = 0;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (i < count && passes(run.items[i])) mask |= RunMask<Size>{1} << i;
    }
    return mask;
  }
};

template <class Flags>
struct ByFlags {
  static constexpr std::size_t flag_bytes = 1;
  // Bytes are copied as they are, which is faster than converting them.
  using Flag = std::conditional_t<std::is_integral_v<ValueOf<Flags>> && sizeof(ValueOf<Flags>) == 1,
                                  ValueOf<Flags>, bool>;

  Flags flags;

  [[nodiscard]] Span span(std::uint64_t bound) const { return detail::span_of(flags, bound); }

  __device__ void prefetch(std::uint64_t first, unsigned count) const {
    detail::prefetch_to_l2(detail::advanced(flags, first), count);
  }

  __device__ __forceinline__ void start_load(Flag* strip, const StripItems& items) const {
    detail::load_strip<false>(strip, detail::advanced(flags, items.first), items.count);
  }

  template <class T, unsigned Size>
  __device__ __forceinline__ RunMask<Size> kept(const HeldRun<T, Size>& /*run*/, const Flag* strip,
                                                const StripItems& items) const {
    const HeldRun<std::uint8_t, Size> bytes(reinterpret_cast<const std::uint8_t*>(strip));
    RunMask<Size> mask = 0;
#pragma unroll
    for (unsigned i = 0; i < Size; ++i) {
      if (bytes.items[i] != 0) mask |= RunMask<Size>{1} << i;
    }
    return mask & items.run_mask<Size>();
  }
};

template <class Predicate>
ByPredicate<Predicate> by_predicate(Predicate predicate) {
  return {predicate};
}

template <class Flags>
ByFlags<ReadOnly<Flags>> by_flags(Flags flags) {
  return {flags};
}

}  // namespace warpbook::detail::select
