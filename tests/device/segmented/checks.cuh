// Runs a segmented primitive on a trial's arrays, and compares its results with the host's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>
#include <vector>

#include "device/segmented/shapes.h"
#include "reference/segmented.h"
#include "support/primitive_trials.h"
#include "support/reductions.cuh"
#include "support/values.h"
#include "warpbook/device/segmented_reduce.cuh"
#include "warpbook/device/segmented_scan.cuh"

namespace segmented_test {

using support::shifted;

struct Tuned {
  using Reduce = warpbook::SegmentedReducePolicy;
  using Scan = warpbook::ScanPolicy;
};

// The tiles of a large input, for a small one too.
struct Tiled {
  struct Reduce : Tuned::Reduce {
    static constexpr std::size_t most_bytes_by_segment = 0;
  };
  struct Scan : Tuned::Scan {
    static constexpr std::size_t most_bytes_by_segment = 0;
  };
};

// So that a short input has hundreds of tiles.
struct Tiny {
  struct Reduce : Tiled::Reduce {
    static constexpr int block_threads = 64;
    static constexpr int bytes_per_thread = 16;
  };
  struct Scan : Tiled::Scan {
    static constexpr int block_threads = 32;
    static constexpr int bytes_per_thread = 16;
    static constexpr int few_tiles = 1;
  };
};

using Floats = support::SumOf<float, float, 2>;  // Exact for 2^23 values.

template <class Offset, class Tiles = Tuned, class Input, class Output, class Op, class Result>
void reduce(Trial& trial, const Shape& shape, Input values, Output results, Op op,
            Result identity) {
  using Policy = typename Tiles::Reduce;
  const auto segments = shape.on_device<Offset>(trial);
  support::with_scratch(warpbook::segmented_reduce_scratch_bytes<Result, Policy>(segments),
                        [&](void* scratch, std::size_t bytes) {
                          return warpbook::segmented_reduce<Policy>(values, segments, results, op,
                                                                    identity, scratch, bytes);
                        });
}

// With no initial value, it is inclusive.
template <class Offset, class Tiles = Tuned, class Input, class Output, class Op, class Result>
void scan(Trial& trial, const Shape& shape, Input values, Output results, Op op,
          std::optional<Result> initial) {
  using Policy = typename Tiles::Scan;
  const auto segments = shape.on_device<Offset>(trial);
  support::with_scratch(warpbook::segmented_scan_scratch_bytes<Result, Policy>(segments),
                        [&](void* scratch, std::size_t bytes) {
                          return initial
                                     ? warpbook::segmented_exclusive_scan<Policy>(
                                           values, segments, results, op, *initial, scratch, bytes)
                                     : warpbook::segmented_inclusive_scan<Policy>(
                                           values, segments, results, op, scratch, bytes);
                        });
}

template <class Result, class T, class Op>
std::vector<Result> scan_on_host(const std::vector<T>& values, const Shape& shape, Op op,
                                 std::optional<Result> initial) {
  const auto on_host =
      initial ? reference::exclusive(op, *initial) : reference::inclusive<Result>(op);
  return on_host.of(values, shape.offsets,
                    std::vector<Result>(values.size(), support::poison<Result>()));
}

template <class Reduction, class Offset, class Tiles = Tuned>
void check_reduce(Trial& trial, const Shape& shape) {
  using Result = typename Reduction::Result;
  const auto values = support::make_values<Reduction>(shape.item_bound, trial.random_bits());
  const auto* const input = shifted(trial).input(values);
  auto* const results = shifted(trial).output<Result>(shape.segment_bound());
  reduce<Offset, Tiles>(trial, shape, input, results, typename Reduction::Op{},
                        Reduction::identity);
  trial.expect("results", results,
               reference::segmented_reduce(values, shape.offsets, support::combine<Reduction>,
                                           Reduction::identity));
}

// Inclusive or exclusive, at random.
template <class Reduction, class Offset, class Tiles = Tuned>
void check_scan(Trial& trial, const Shape& shape) {
  using Value = typename Reduction::Value;
  using Result = typename Reduction::Result;
  const auto values = support::make_values<Reduction>(shape.item_bound, trial.random_bits());
  std::optional<Result> initial;
  if (trial.random_below(2) == 0) {
    initial = static_cast<Result>(support::make_values<Reduction>(1, trial.random_bits()).front());
  }
  std::vector<Result> expected = scan_on_host(values, shape, support::combine<Reduction>, initial);

  const Value* input = nullptr;
  Result* results = nullptr;
  if constexpr (std::is_same_v<Value, Result>) {
    if (trial.is_in_place) {
      input = results = shifted(trial).in_place(values);
      std::copy(values.begin(), values.begin() + shape.offsets.front(), expected.begin());
      std::copy(values.begin() + shape.offsets.back(), values.end(),
                expected.begin() + shape.offsets.back());
    }
  }
  if (results == nullptr) {
    input = shifted(trial).input(values);
    results = shifted(trial).output<Result>(values.size());
  }
  scan<Offset, Tiles>(trial, shape, input, results, typename Reduction::Op{}, initial);
  trial.expect(initial ? "exclusive results" : "inclusive results", results, expected);
}

}  // namespace segmented_test
