// The definitions for test_util/edges.h.
#pragma once

#include <cuda_fp16.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "test_util/edges.h"
#include "test_util/errors.h"
#include "test_util/format.h"
#include "test_util/impl/linkage.h"
#include "test_util/npy.h"
#include "test_util/text.h"

namespace test_util {

WARPBOOK_DETAIL_INLINE Edges load_edges(const std::string& path, std::size_t most_bins) {
  const std::string rule =
      concat("; edges are a list of 2 to ", most_bins + 1, " numbers that never decrease");
  Edges edges;
  const auto take = [&](const auto& array) {
    const auto& given = array.values;
    if (array.shape.size() != 1 || given.size() < 2 || given.size() > most_bins + 1) {
      throw UsageError(concat(path, " has shape ", detail::shape_text(array.shape), rule));
    }
    edges.are_integers = std::is_integral_v<std::decay_t<decltype(given[0])>>;
    for (std::size_t i = 0; i < given.size(); ++i) {
      edges.values.push_back(reference::widened(given[i]));
      if (std::isnan(edges.values[i])) {
        throw UsageError(concat(path, " holds NaN at index ", i, rule));
      }
      if (i > 0 && edges.values[i] < edges.values[i - 1]) {
        throw UsageError(concat(path, " holds ", exact_digits(given[i]), " at index ", i,
                                ", after ", exact_digits(given[i - 1]), rule));
      }
    }
  };
  visit_npy<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
            std::int64_t, std::uint64_t, __half, float, double>(path, take, Empty::allowed);
  return edges;
}

}  // namespace test_util
