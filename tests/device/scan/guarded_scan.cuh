// Runs one of warpbook's scans in a given layout, and checks that it wrote only its results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

namespace scan_test {

struct Layout {
  std::size_t count;
  bool exclusive = false;
  std::size_t value_offset = 0;  // In values, from an aligned address.
  std::size_t result_offset = 0;
  bool in_place = false;

  [[nodiscard]] std::string text() const {
    return test_util::concat(exclusive ? "exclusive" : "inclusive", " results of ", count,
                             " values, at offsets ", value_offset, " and ", result_offset,
                             in_place ? ", in place" : "");
  }
};

// On the default stream, with dirty scratch that is aligned to 8 bytes and no more.
template <class Policy = warpbook::ScanPolicy, class T, class Result, class Op>
std::vector<Result> scan(const std::vector<T>& host_values, const Layout& layout, Op op,
                         const Result& initial) {
  const support::Guarded<T> values(host_values, layout.value_offset);
  const support::Guarded<Result> apart(layout.in_place ? 0 : host_values.size(),
                                       layout.result_offset);
  Result* const results = layout.in_place ? reinterpret_cast<Result*>(values.data()) : apart.data();
  const std::size_t bytes = warpbook::scan_scratch_bytes<Result, Policy>(layout.count);
  const support::GuardedBytes scratch = support::guarded_scratch(bytes);

  WARPBOOK_CHECK(layout.exclusive
                     ? warpbook::exclusive_scan<Policy>(values.data(), layout.count, results, op,
                                                        initial, scratch.data(), bytes)
                     : warpbook::inclusive_scan<Policy>(values.data(), layout.count, results, op,
                                                        scratch.data(), bytes));
  scratch.expect_guards_unchanged("the scratch");
  const std::vector<T> after = values.to_host();
  if (layout.in_place) {
    const auto* const first = reinterpret_cast<const Result*>(after.data());
    return {first, first + after.size()};
  }
  test_util::expect("the values are unchanged", after == host_values);
  return apart.to_host();
}

}  // namespace scan_test
