// The two ways to divide an array into segments that lie one after another. A segmented primitive
// takes either.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include "warpbook/device_count.h"

namespace warpbook {
namespace detail {
template <class Offset>
class OffsetsView;
}

// The rows of a matrix in C order. Either number may be 0.
class EqualRows {
 public:
  constexpr EqualRows(std::uint64_t rows, std::uint64_t length) : rows_(rows), length_(length) {}

  [[nodiscard]] constexpr std::uint64_t length() const { return length_; }
  [[nodiscard]] constexpr std::uint64_t segment_bound() const { return rows_; }

  // A product that overflows gives the largest number, which every call refuses.
  [[nodiscard]] constexpr std::uint64_t item_bound() const {
    constexpr std::uint64_t max = std::numeric_limits<std::uint64_t>::max();
    return length_ != 0 && rows_ > max / length_ ? max : rows_ * length_;
  }

 private:
  std::uint64_t rows_;
  std::uint64_t length_;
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

// It returns the answer too, so that the caller can stop before a flood of other errors.
template <class Segments>
constexpr bool require_segments() {
  constexpr bool are_segments = std::is_same_v<Segments, EqualRows> || is_ragged<Segments>;
  static_assert(are_segments,
                "Give the segments as warpbook::EqualRows(rows, length) or "
                "warpbook::RaggedSegments(offsets, segments, item_bound).");
  return are_segments;
}

}  // namespace detail
}  // namespace warpbook
