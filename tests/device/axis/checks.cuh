// Runs a scan or a reduction on guarded arrays and scratch, and computes the same on the host.
#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <vector>

#include "device/axis/shapes.h"
#include "support/guarded.h"
#include "support/primitive_trials.h"
#include "test_util.h"
#include "warpbook/device/segmented_reduce.cuh"
#include "warpbook/device/segmented_scan.cuh"

namespace axis_test {

using support::Guarded;

// With no initial value, it is inclusive.
template <class Input, class Output, class Op, class Result>
void scan(Input values, const Shape& shape, Output results, Op op, std::optional<Result> initial) {
  shape.as_segments([&](const auto& segments) {
    support::with_scratch(
        warpbook::segmented_scan_scratch_bytes<Result>(segments),
        [&](void* scratch, std::size_t bytes) {
          return initial ? warpbook::segmented_exclusive_scan(values, segments, results, op,
                                                              *initial, scratch, bytes)
                         : warpbook::inclusive_scan(values, segments, results, op, scratch, bytes);
        });
  });
}

template <class Input, class Output, class Op, class Result>
void reduce(Input values, const Shape& shape, Output results, Op op, const Result& identity) {
  shape.as_segments([&](const auto& segments) {
    support::with_scratch(warpbook::segmented_reduce_scratch_bytes<Result>(segments),
                          [&](void* scratch, std::size_t bytes) {
                            return warpbook::segmented_reduce(values, segments, results, op,
                                                              identity, scratch, bytes);
                          });
  });
}

template <class Result>
struct Expected {
  std::vector<Result> running;  // What lies between the rows stays as it was.
  std::vector<Result> totals;
};

template <class Result, class T, class Op>
Expected<Result> on_host(const std::vector<T>& values, const Shape& shape, Op op,
                         std::optional<Result> initial, Expected<Result> expected) {
  shape.for_each_item([&](std::size_t segment, std::size_t position, std::size_t index) {
    Result& total = expected.totals[segment];
    const auto value = static_cast<Result>(values[index]);
    if (initial) {
      expected.running[index] = position == 0 ? *initial : total;
      total = op(expected.running[index], value);
    } else {
      expected.running[index] = total = position == 0 ? value : op(total, value);
    }
  });
  return expected;
}

}  // namespace axis_test
