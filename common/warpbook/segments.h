// The ways to divide an array into segments. Every segmented primitive takes equal rows and ragged
// segments. The reductions and the scans also take an axis.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/device_count.h"

namespace warpbook {
namespace detail {

template <class Offset>
class OffsetsView;

// A size that overflows becomes this, which every call refuses.
inline constexpr std::uint64_t invalid_size = std::numeric_limits<std::uint64_t>::max();

constexpr std::uint64_t checked_size(std::uint64_t count, std::uint64_t each,
                                     std::uint64_t extra = 0) {
  return each != 0 && count > (invalid_size - extra) / each ? invalid_size : count * each + extra;
}

}  // namespace detail

// The rows of a matrix in C order. The number of rows and their length may be 0. Each row starts
// `stride` items after the one before, which is at least the length. The items between the rows are
// left alone.
class EqualRows {
 public:
  constexpr EqualRows(std::uint64_t rows, std::uint64_t length) : EqualRows(rows, length, length) {}
  constexpr EqualRows(std::uint64_t rows, std::uint64_t length, std::uint64_t stride)
      : rows_(rows), length_(length), stride_(stride) {}

  [[nodiscard]] constexpr std::uint64_t length() const { return length_; }
  [[nodiscard]] constexpr std::uint64_t stride() const { return stride_; }
  [[nodiscard]] constexpr std::uint64_t segment_bound() const { return rows_; }

  // From the start of the first row to the end of the last.
  [[nodiscard]] constexpr std::uint64_t item_bound() const {
    if (stride_ < length_) return detail::invalid_size;
    return rows_ == 0 || length_ == 0 ? 0 : detail::checked_size(rows_ - 1, stride_, length_);
  }

 private:
  std::uint64_t rows_;
  std::uint64_t length_;
  std::uint64_t stride_;
};

// The middle axis of an outer x length x inner array in C order. For any axis of a tensor, `outer`
// is the product of the sizes before it, and `inner` that of the sizes after it. Segment
// i * inner + k is the items [i, :, k].
class Axis {
 public:
  constexpr Axis(std::uint64_t outer, std::uint64_t length, std::uint64_t inner)
      : outer_(outer), length_(length), inner_(inner) {}

  [[nodiscard]] constexpr std::uint64_t outer() const { return outer_; }
  [[nodiscard]] constexpr std::uint64_t length() const { return length_; }
  [[nodiscard]] constexpr std::uint64_t inner() const { return inner_; }

  [[nodiscard]] constexpr std::uint64_t segment_bound() const {
    return detail::checked_size(outer_, inner_);
  }
  [[nodiscard]] constexpr std::uint64_t item_bound() const {
    return detail::checked_size(segment_bound(), length_);
  }

 private:
  std::uint64_t outer_;
  std::uint64_t length_;
  std::uint64_t inner_;
};

// Segment s is the items from offsets[s] up to offsets[s + 1], as in a CSR matrix. The offsets are
// in device memory, and are one more than the segments. They never decrease, and lie between 0 and
// `item_bound`, which is the length of the arrays. Items outside every segment are left alone.
//
// The host cannot check offsets. Bad ones may give wrong results, but never a hang or an access
// outside the arrays.
template <class Offset>
class RaggedSegments {
  static_assert(std::is_integral_v<Offset> && (sizeof(Offset) == 4 || sizeof(Offset) == 8),
                "Offsets are integers of 32 or 64 bits.");

 public:
  constexpr RaggedSegments(const Offset* offsets, std::uint64_t segments, std::uint64_t item_bound)
      : offsets_(offsets),
        segments_(static_cast<const Offset*>(nullptr), segments),
        item_bound_(item_bound),
        is_counted_on_device_(false) {}

  constexpr RaggedSegments(const Offset* offsets, DeviceCount segments, std::uint64_t item_bound)
      : offsets_(offsets),
        segments_(segments),
        item_bound_(item_bound),
        is_counted_on_device_(true) {}

  [[nodiscard]] constexpr std::uint64_t segment_bound() const { return segments_.bound(); }
  [[nodiscard]] constexpr std::uint64_t item_bound() const { return item_bound_; }

 private:
  friend class detail::OffsetsView<Offset>;

  const Offset* offsets_;
  DeviceCount segments_;
  std::uint64_t item_bound_;
  bool is_counted_on_device_;
};

namespace detail {

template <class Segments>
inline constexpr bool is_ragged = false;
template <class Offset>
inline constexpr bool is_ragged<RaggedSegments<Offset>> = true;

template <class Segments>
inline constexpr bool is_rows_or_axis =
    std::is_same_v<Segments, EqualRows> || std::is_same_v<Segments, Axis>;

// It returns the answer too, so that the caller can stop before a flood of other errors.
template <class Segments>
constexpr bool require_segments() {
  constexpr bool are_segments = std::is_same_v<Segments, EqualRows> || is_ragged<Segments>;
  static_assert(are_segments,
                "Give the segments as warpbook::EqualRows(rows, length) or "
                "warpbook::RaggedSegments(offsets, segments, item_bound). Only the reductions and "
                "the scans also take a warpbook::Axis.");
  return are_segments;
}

}  // namespace detail
}  // namespace warpbook
