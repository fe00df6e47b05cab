// The offsets of ragged segments: random ones, and a user's. Segment s is the values from
// offsets[s] up to offsets[s + 1].
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reference/segmented.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/inputs.h"
#include "test_util/npy.h"
#include "test_util/text.h"

namespace test_util {

// Cuts `count` values into segments whose lengths follow a power law: a fifth are empty, most have
// a few values, and one in a thousand has thousands.
template <class Offset = std::int64_t>
std::vector<Offset> skewed_offsets(std::size_t count, std::uint64_t seed) {
  constexpr std::uint64_t steps = 1 << 16;
  Random random(seed);
  std::vector<Offset> offsets{0};
  for (std::uint64_t end = 0; end < count;) {
    const std::uint64_t length = 4 * steps / (1 + random.below(steps)) - 4;
    end += std::min<std::uint64_t>(length, count - end);
    offsets.push_back(static_cast<Offset>(end));
  }
  return offsets;
}

namespace detail {

template <class Offset>
void check_offsets(const std::string& path, const Array<Offset>& array, std::size_t count) {
  const std::vector<Offset>& offsets = array.values;
  const std::string rule =
      concat("; offsets are one more than the segments, never decrease, and run from 0 to ", count,
             ", the number of values");
  if (array.shape.size() != 1 || offsets.empty()) {
    throw UsageError(concat(path, " has shape ", shape_text(array.shape),
                            ", not that of a list of offsets", rule));
  }
  for (std::size_t i = 0; i < offsets.size(); ++i) {
    const auto refuse = [&](const auto&... cause) {
      throw UsageError(concat(path, " holds ", offsets[i], " at index ", i, ", ", cause..., rule));
    };
    if (i == 0 && offsets[i] != 0) refuse("where the first segment starts");
    if (i > 0 && offsets[i] < offsets[i - 1]) refuse("after ", offsets[i - 1]);
    const auto offset = static_cast<std::uint64_t>(offsets[i]);
    if (offset > count) refuse("past the end of the values");
    if (i + 1 == offsets.size() && offset < count) refuse("where the last segment ends");
  }
}

}  // namespace detail

// Reads offsets that divide all of `count` values, or refuses the first that is bad. A primitive
// cannot do that, since they reach it in device memory.
inline std::vector<std::int64_t> load_offsets(const std::string& path, std::size_t count) {
  std::vector<std::int64_t> offsets;
  visit_npy<std::int64_t, std::int32_t, std::uint64_t, std::uint32_t>(
      path,
      [&](const auto& array) {
        detail::check_offsets(path, array, count);
        offsets.assign(array.values.begin(), array.values.end());
      },
      Empty::allowed);
  return offsets;
}

inline void require_one_dimension(const std::string& path, const std::vector<std::size_t>& shape) {
  if (shape.size() == 1) return;
  throw UsageError(
      concat(path, " has ", shape.size(), " dimensions, not one; save a.ravel() instead"));
}

// How an array is divided into segments.
struct Division {
  std::vector<std::int64_t> offsets;
  std::optional<std::size_t> row_length = std::nullopt;  // If the segments are known to be equal.

  [[nodiscard]] std::size_t segments() const { return offsets.size() - 1; }
};

// Divides the array of the file `path` at the offsets in `offsets_path`, or with none along its
// last axis.
inline Division divide(const std::string& path, const std::vector<std::size_t>& shape,
                       const std::string& offsets_path) {
  if (path.empty() && !offsets_path.empty()) throw UsageError("--offsets needs --input");
  if (shape.empty() || !offsets_path.empty()) require_one_dimension(path, shape);
  const std::size_t length = shape.back();
  if (!offsets_path.empty()) return {load_offsets(offsets_path, length)};
  std::size_t rows = 1;
  for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) rows *= shape[axis];
  require_host_memory(bytes_of<std::int64_t>(rows));
  return {reference::row_offsets(rows, length), length};
}

}  // namespace test_util
