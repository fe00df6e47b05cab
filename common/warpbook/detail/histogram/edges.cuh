// Finds a value's slot by a binary search of the edges.
//
// Each edge is first turned into the least value that reaches it, so the two can be compared
// whatever their types. Beside floats an edge counts as a double, as in NumPy. The top of the
// search tree is in shared memory, level by level (Eytzinger's layout): in sorted order, all the
// nodes of a level would share a bank.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>

#include "warpbook/bins.h"
#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/core/key_order.cuh"
#include "warpbook/detail/histogram/slots.cuh"

namespace warpbook::detail::histogram {

template <class Value, class Edge>
class BetweenEdges {
  static_assert(is_key<Edge> || std::is_same_v<Edge, __int128_t>,
                "A histogram's edges have a type that its values can have, or __int128.");
  using Compared = decltype(+detail::promoted(std::declval<Value>()));
  static constexpr int max_shared_levels = 11;
  static constexpr Compared least = std::numeric_limits<Compared>::lowest();
  static constexpr Compared greatest = std::numeric_limits<Compared>::has_infinity
                                           ? std::numeric_limits<Compared>::infinity()
                                           : std::numeric_limits<Compared>::max();

 public:
  static constexpr std::size_t table_bytes = sizeof(Compared) << max_shared_levels;

  static std::optional<BetweenEdges> of(const EdgeBins<Edge>& bins) { return BetweenEdges(bins); }

  // The whole block calls it, and then a barrier.
  __device__ __forceinline__ void prepare() {
    if constexpr (!is_float<Value>) {
      if (whole(bins_) > greatest) reachable_ = count_reachable();
    }
    // The last edge may lie between two values, or outside their type. Then none is on it.
    using Exact = std::conditional_t<is_float<Value> || is_float<Edge>, double, __int128_t>;
    last_ = threshold(bins_);
    includes_last_ = includes_last_ && static_cast<Exact>(last_) ==
                                           static_cast<Exact>(detail::promoted(edges_[bins_]));
    for (unsigned node = threadIdx.x + 1; node < 1U << shared_levels_; node += blockDim.x) {
      const int depth = 31 - __clz(node);
      const unsigned in_level = node - (1U << depth);
      const unsigned edge =
          ((2 * in_level + 1) << (shared_levels_ + other_levels_ - 1 - depth)) - 1;
      table()[node] = edge < reachable_ ? threshold(edge) : greatest;
    }
  }

  __device__ __forceinline__ unsigned operator()(Value value) const {
    const Compared x = +detail::promoted(value);
    unsigned node = 1;
#pragma unroll 1
    for (int level = 0; level < shared_levels_; ++level) {
      node = 2 * node + (table()[node] <= x ? 1 : 0);
    }
    unsigned reached = min((node - (1U << shared_levels_)) << other_levels_, reachable_);
#pragma unroll 1
    for (unsigned step = 1U << other_levels_ >> 1U; step > 0; step /= 2) {
      if (reached + step <= reachable_ && threshold(reached + step - 1) <= x) reached += step;
    }
    if constexpr (is_float<Value>) {
      if (isnan(x)) return bins_ + slot_nan;
    }
    const unsigned slot = min(reached - 1, bins_ + slot_below);  // With none reached, it wraps.
    const bool is_on_last_edge = includes_last_ && x == last_;
    return slot == bins_ + slot_last_edge && !is_on_last_edge ? bins_ + slot_above : slot;
  }

 private:
  explicit BetweenEdges(const EdgeBins<Edge>& bins)
      : edges_(bins.edges()),
        bins_(bins.count()),
        reachable_(bins_ + 1),
        includes_last_(bins.last_edge() == LastEdge::included) {
    while (reachable_ >> (shared_levels_ + other_levels_) != 0) {
      ++(shared_levels_ < max_shared_levels ? shared_levels_ : other_levels_);
    }
  }

  __device__ static Compared* table() {
    __shared__ Compared nodes[1 << max_shared_levels];
    return nodes;
  }

  // The least integer that reaches an edge.
  [[nodiscard]] __device__ __forceinline__ __int128_t whole(unsigned edge) const {
    if constexpr (is_float<Edge>) {
      const double rounded = ceil(static_cast<double>(detail::promoted(edges_[edge])));
      if (rounded >= 0x1p64) return __int128_t{1} << 64U;
      if (rounded >= 0) return __double2ull_rn(rounded);
      return __double2ll_rn(fmax(rounded, -0x1p63));
    } else {
      return edges_[edge];
    }
  }

  [[nodiscard]] __device__ __forceinline__ Compared threshold(unsigned edge) const {
    if constexpr (is_float<Value>) {
      const auto exact = static_cast<double>(detail::promoted(edges_[edge]));
      if constexpr (std::is_same_v<Compared, float>) return __double2float_ru(exact);
      return exact;
    } else {
      const __int128_t exact = whole(edge);
      return exact < least ? least : static_cast<Compared>(exact);
    }
  }

  // Edges past the type's greatest value have no threshold.
  [[nodiscard]] __device__ __forceinline__ unsigned count_reachable() const {
    unsigned count = 0;
    for (unsigned step = most_bins; step > 0; step /= 2) {
      if (count + step <= bins_ && whole(count + step - 1) <= greatest) count += step;
    }
    return count;
  }

  const Edge* edges_;
  unsigned bins_;
  unsigned reachable_;
  bool includes_last_;
  Compared last_{};
  int shared_levels_ = 0;
  int other_levels_ = 0;
};

}  // namespace warpbook::detail::histogram
