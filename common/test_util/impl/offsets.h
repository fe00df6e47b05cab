// The definitions for test_util/offsets.h.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "reference/segmented.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/impl/linkage.h"
#include "test_util/npy.h"
#include "test_util/offsets.h"
#include "test_util/text.h"

namespace test_util {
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

WARPBOOK_DETAIL_INLINE std::vector<std::int64_t> load_offsets(const std::string& path,
                                                              std::size_t count) {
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

WARPBOOK_DETAIL_INLINE void require_one_dimension(const std::string& path,
                                                  const std::vector<std::size_t>& shape) {
  if (shape.size() == 1) return;
  throw UsageError(
      concat(path, " has ", shape.size(), " dimensions, not one; save a.ravel() instead"));
}

WARPBOOK_DETAIL_INLINE Division divide(const std::string& path,
                                       const std::vector<std::size_t>& shape,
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
