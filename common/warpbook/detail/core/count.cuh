// The two kinds of count, in one form. The host plans by `bound`, and a kernel calls read().
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/spans.h"
#include "warpbook/device_count.h"

namespace warpbook::detail {

// The limit of the sorts, the selections and the histogram. Under it, none of their sizes
// overflows.
inline constexpr std::uint64_t max_items = std::uint64_t{1} << 40U;

struct CountOnHost {
  std::uint64_t bound;

  [[nodiscard]] static Span span() { return {}; }
  [[nodiscard]] __device__ std::uint64_t read() const { return bound; }
};

struct CountOnDevice {
  std::uint64_t bound;
  DeviceCount source;

  // It may be the first of an array of counts.
  [[nodiscard]] Span span(std::uint64_t counts = 1) const {
    return {source.count_, counts * source.bytes_, source.bytes_};
  }

  [[nodiscard]] __device__ std::uint64_t read(std::uint64_t index = 0) const {
    const std::uint64_t bits = source.bytes_ == 8
                                   ? static_cast<const std::uint64_t*>(source.count_)[index]
                                   : static_cast<const std::uint32_t*>(source.count_)[index];
    const bool is_negative = source.is_signed_ && bits >> (8 * source.bytes_ - 1) != 0;
    return is_negative ? 0 : min(bits, bound);
  }
};

// Either kind of count, chosen at run time, so that both share their kernels.
class AnyCount {
 public:
  AnyCount() : AnyCount(CountOnHost{0}) {}
  AnyCount(CountOnHost count)
      : count_{count.bound, DeviceCount(static_cast<const int*>(nullptr), count.bound)} {}
  AnyCount(const CountOnDevice& count) : count_(count), is_on_device_(true) {}

  [[nodiscard]] __host__ __device__ bool is_on_device() const { return is_on_device_; }

  [[nodiscard]] __host__ __device__ std::uint64_t bound() const { return count_.bound; }
  [[nodiscard]] Span span(std::uint64_t counts) const {
    return is_on_device_ ? count_.span(counts) : Span{};
  }

  [[nodiscard]] __device__ std::uint64_t read(std::uint64_t index = 0) const {
    return is_on_device_ ? count_.read(index) : count_.bound;
  }

 private:
  CountOnDevice count_;
  bool is_on_device_ = false;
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

}  // namespace warpbook::detail
