// The two kinds of count, in one form. The host plans by `bound`, and a kernel calls read().
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/spans.h"
#include "warpbook/device_count.h"

namespace warpbook::detail {

struct CountOnHost {
  static constexpr bool is_on_device = false;
  std::uint64_t bound;

  [[nodiscard]] static Span span() { return {}; }
  [[nodiscard]] __device__ std::uint64_t read() const { return bound; }
};

struct CountOnDevice {
  static constexpr bool is_on_device = true;
  std::uint64_t bound;
  DeviceCount source;

  [[nodiscard]] Span span() const { return {source.count_, source.bytes_, source.bytes_}; }

  [[nodiscard]] __device__ std::uint64_t read() const {
    const std::uint64_t bits = source.bytes_ == 8
                                   ? *static_cast<const std::uint64_t*>(source.count_)
                                   : *static_cast<const std::uint32_t*>(source.count_);
    const bool is_negative = source.is_signed_ && bits >> (8 * source.bytes_ - 1) != 0;
    return is_negative ? 0 : min(bits, bound);
  }
};

template <class Count>
auto count_from(const Count& count) {
  if constexpr (std::is_same_v<Count, DeviceCount>) {
    return CountOnDevice{count.bound(), count};
  } else {
    static_assert(std::is_convertible_v<Count, std::uint64_t>,
                  "A count is an integer. For one in device memory, pass "
                  "warpbook::DeviceCount(pointer, bound).");
    return CountOnHost{static_cast<std::uint64_t>(count)};
  }
}

// A call with pointers, raw scratch and a count on the host has an overload of its own, which is
// not [[nodiscard]]. This leaves those calls to it.
template <class Count, class... Iterators>
using UnlessPlain =
    std::enable_if_t<std::is_same_v<Count, DeviceCount> || !(std::is_pointer_v<Iterators> && ...),
                     int>;

}  // namespace warpbook::detail
