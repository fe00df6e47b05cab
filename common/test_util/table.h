// The input of a group-by: a column of keys, a column of values, and a flag for each row to keep.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "reference/reduce.h"
#include "test_util/errors.h"
#include "test_util/inputs.h"
#include "test_util/mask.h"
#include "test_util/reduce_input.h"
#include "test_util/text.h"
#include "test_util/wide_npy.h"

namespace test_util {

struct TableFiles {
  std::string keys;
  std::string values;
  std::string mask;  // With none, every row is kept.
};

namespace detail {

template <class Key, class T>
void refuse_overflow_in_a_group(const std::string& path, const std::vector<Key>& keys,
                                const std::vector<T>& values,
                                const std::vector<std::uint8_t>& flags) {
  if constexpr (reference::is_float<T>) {
    // Only a table with huge values is worth grouping.
    if (std::isfinite(reference::sum_of_magnitudes(values))) return;
    std::map<Key, std::vector<T>> groups;
    for (std::size_t row = 0; row < keys.size(); ++row) {
      if (flags[row] != 0) groups[keys[row]].push_back(values[row]);
    }
    for (const auto& group : groups) refuse_overflow(path, group.second);
  }
}

}  // namespace detail

// Calls use(keys, values, flags) with two WideArrays of one shape and a vector of bytes. A row that
// the mask drops may hold anything.
template <class Use>
void visit_table(const TableFiles& files, Use use) {
  visit_wide_npy(files.keys, [&](const auto& keys) {
    visit_wide_npy(files.values, [&](const auto& values) {
      if (values.shape != keys.shape) {
        throw UsageError(concat(files.values, " has shape ", detail::shape_text(values.shape),
                                ", but ", files.keys, " has shape ", detail::shape_text(keys.shape),
                                "; save one value for each key"));
      }
      const std::size_t rows = keys.values.size();
      const std::vector<std::uint8_t> flags =
          files.mask.empty() ? std::vector<std::uint8_t>(rows, 1)
                             : load_mask(files.mask, keys.shape).spread_over(rows);
      for (std::size_t row = 0; row < rows; ++row) {
        if (flags[row] == 0 || !std::isnan(keys.values[row])) continue;
        throw UsageError(concat(files.keys, " holds a NaN at index ", row,
                                ", which cannot be a key; drop such rows with a mask of ",
                                "~numpy.isnan(keys)"));
      }
      detail::refuse_overflow_in_a_group(files.values, keys.values, values.values, flags);
      use(keys, values, flags);
    });
  });
}

}  // namespace test_util
