// How the kernels see one array, equal rows and ragged segments alike.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/count.cuh"
#include "warpbook/detail/core/offsets.cuh"
#include "warpbook/detail/core/spans.h"
#include "warpbook/segments.h"

namespace warpbook::detail::radix_select {

struct Range {
  std::int64_t begin;
  std::int64_t end;

  [[nodiscard]] __host__ __device__ std::int64_t size() const { return end - begin; }
};

// Equal rows. One array is a single row, whose length may be counted on the device.
class Rows {
 public:
  static constexpr bool is_ragged = false;

  explicit Rows(const EqualRows& rows) : bounds_(rows), length_(CountOnHost{rows.length()}) {}
  explicit Rows(const CountOnHost& count) : Rows(EqualRows(1, count.bound)) {}
  explicit Rows(const CountOnDevice& count)
      : bounds_(1, count.bound), length_(count), count_span_(count.span()) {}

  [[nodiscard]] const EqualRows& bounds() const { return bounds_; }
  [[nodiscard]] Span count_span() const { return count_span_; }
  [[nodiscard]] static Span offsets_span() { return {}; }
  [[nodiscard]] bool has_known_lengths() const { return !length_.is_on_device(); }

  [[nodiscard]] __device__ std::uint64_t count() const { return rows_; }
  [[nodiscard]] __device__ Range items() const { return {0, (*this)[rows_ - 1].end}; }

  [[nodiscard]] __device__ Range operator[](std::uint64_t row) const {
    const auto length = static_cast<std::int64_t>(length_.read());
    const auto begin = static_cast<std::int64_t>(row * stride_);
    return {begin, begin + length};
  }

  // Whether any of `count` items from `first` on, inside items(), lies between two rows.
  [[nodiscard]] __device__ bool touches_gap(std::uint64_t first, unsigned count) const {
    return stride_ != max_length_ && first % stride_ + count > max_length_;
  }

 private:
  EqualRows bounds_;
  std::uint64_t rows_ = bounds_.segment_bound();
  std::uint64_t stride_ = bounds_.stride();
  std::uint64_t max_length_ = bounds_.length();
  AnyCount length_;
  Span count_span_;
};

template <class Offset>
class Ragged {
 public:
  static constexpr bool is_ragged = true;

  explicit Ragged(const RaggedSegments<Offset>& segments) : bounds_(segments), offsets_(segments) {}

  [[nodiscard]] const RaggedSegments<Offset>& bounds() const { return bounds_; }
  [[nodiscard]] Span count_span() const { return offsets_.count_span(); }
  [[nodiscard]] Span offsets_span() const { return offsets_.span(); }
  [[nodiscard]] static bool has_known_lengths() { return false; }

  [[nodiscard]] __device__ std::uint64_t count() const { return offsets_.segments(); }

  [[nodiscard]] __device__ Range items() const {
    const ItemRange all = offsets_.items();
    return {static_cast<std::int64_t>(all.begin), static_cast<std::int64_t>(all.end)};
  }

  // Empty or inside items(), whatever the offsets hold.
  [[nodiscard]] __device__ Range operator[](std::uint64_t segment) const {
    const Range all = items();
    const std::int64_t begin = max(all.begin, static_cast<std::int64_t>(offsets_[segment]));
    const std::int64_t end = min(all.end, static_cast<std::int64_t>(offsets_[segment + 1]));
    return {min(begin, end), end};
  }

  [[nodiscard]] __device__ static bool touches_gap(std::uint64_t /*first*/, unsigned /*count*/) {
    return false;
  }

 private:
  RaggedSegments<Offset> bounds_;
  OffsetsView<Offset> offsets_;
};

template <class Segments>
auto view_of(const Segments& segments) {
  if constexpr (!require_segments<Segments>()) {
    return Rows(EqualRows(0, 0));
  } else if constexpr (detail::is_ragged<Segments>) {
    return Ragged(segments);
  } else {
    return Rows(segments);
  }
}

// What the host knows of the segments.
struct Shape {
  std::uint64_t segments;
  std::uint64_t items;  // With the gaps between rows.
  std::uint64_t row_length;
  bool is_ragged;

  [[nodiscard]] constexpr std::uint64_t mean_length() const {
    if (segments == 0) return 0;
    return is_ragged ? items / segments : row_length;
  }
  [[nodiscard]] constexpr std::uint64_t longest() const {
    return is_ragged ? items : mean_length();
  }
};

template <class Segments>
constexpr Shape shape_of(const Segments& segments) {
  Shape shape{segments.segment_bound(), segments.item_bound(), 0, detail::is_ragged<Segments>};
  if constexpr (!detail::is_ragged<Segments>) shape.row_length = segments.length();
  return shape;
}

}  // namespace warpbook::detail::radix_select
