// How a kernel reads the offsets of ragged segments.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/segments.h"

namespace warpbook::detail {

// The items that lie in some segment.
struct ItemRange {
  std::uint64_t begin;
  std::uint64_t end;
};

template <class Offset>
class OffsetsView {
 public:
  constexpr explicit OffsetsView(const RaggedSegments<Offset>& segments)
      : offsets_(segments.offsets_),
        segments_{segments.segment_bound(), segments.segments_},
        item_bound_(segments.item_bound()),
        segments_per_item_(static_cast<float>(segments_.bound) /
                           (static_cast<float>(item_bound_) + 1)),
        is_counted_on_device_(segments.is_counted_on_device_) {}

  [[nodiscard]] Span span() const {
    return detail::span_of(offsets_, std::min<std::uint64_t>(segments_.bound, Span::too_long) + 1);
  }
  [[nodiscard]] Span count_span() const {
    return is_counted_on_device_ ? segments_.span() : Span{};
  }

  [[nodiscard]] const Offset* data() const { return offsets_; }
  [[nodiscard]] AnyCount count() const {
    return is_counted_on_device_ ? AnyCount(segments_) : AnyCount(CountOnHost{segments_.bound});
  }

  [[nodiscard]] __device__ std::uint64_t segments() const {
    return is_counted_on_device_ ? segments_.read() : segments_.bound;
  }

  [[nodiscard]] __device__ Offset raw(std::uint64_t index) const { return __ldg(offsets_ + index); }

  // Inside the arrays, whatever the offset holds.
  [[nodiscard]] __device__ std::uint64_t bounded(Offset offset) const {
    return min(std::uint64_t{static_cast<std::make_unsigned_t<Offset>>(offset)}, item_bound_);
  }

  [[nodiscard]] __device__ std::uint64_t operator[](std::uint64_t index) const {
    return bounded(raw(index));
  }

  // With no segments, even the first offset may never have been written.
  [[nodiscard]] __device__ ItemRange items() const {
    const std::uint64_t count = segments();
    if (count == 0) return {0, 0};
    const std::uint64_t begin = (*this)[0];
    return {begin, max(begin, (*this)[count])};
  }

  // The mean, as far as the host knows it.
  [[nodiscard]] __device__ float segments_per_item() const { return segments_per_item_; }

 private:
  const Offset* offsets_;
  CountOnDevice segments_;
  std::uint64_t item_bound_;
  float segments_per_item_;
  bool is_counted_on_device_;
};

}  // namespace warpbook::detail
