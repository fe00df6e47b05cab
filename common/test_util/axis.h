// The axis of a user's array that --axis names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/axis.h"
#include "reference/segmented.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/text.h"

namespace test_util {

// The array as outer x length x inner. As in NumPy, a negative axis counts from the last.
struct ArrayAxis {
  std::size_t outer = 1;
  std::size_t length = 0;
  std::size_t inner = 1;
  std::vector<std::size_t> other_sizes;  // The shape without the axis.

  ArrayAxis(const std::string& path, const std::vector<std::size_t>& shape, int axis) {
    const auto dimensions = static_cast<int>(shape.size());
    if (axis < -dimensions || axis >= dimensions) {
      throw UsageError(
          concat("--axis: ", path.empty() ? "the random array" : path, " has ", dimensions,
                 dimensions == 1 ? " dimension" : " dimensions", ", and no axis ", axis, "; ",
                 dimensions == 0 ? "save a.ravel() instead"
                                 : concat("give one from ", -dimensions, " to ", dimensions - 1)));
    }
    if (axis < 0) axis += dimensions;
    length = shape[axis];
    for (int i = 0; i < dimensions; ++i) {
      if (i == axis) continue;
      (i < axis ? outer : inner) *= shape[i];
      other_sizes.push_back(shape[i]);
    }
  }

  // Of the segments, once in_segment_order() has made rows of them.
  [[nodiscard]] std::vector<std::int64_t> row_offsets() const {
    require_host_memory(bytes_of<std::int64_t>(outer * inner));
    return reference::row_offsets(outer * inner, length);
  }
};

// The references take segments that lie one after another. Without an axis, they already do.
template <class T>
std::vector<T> in_segment_order(const std::vector<T>& values,
                                const std::optional<ArrayAxis>& axis) {
  return axis ? reference::transpose_each(values, axis->length, axis->inner) : values;
}

}  // namespace test_util
