// Finds a float's slot among even bins, where numpy.histogram puts it as a float64.
//
// NumPy's edges are rounded, so arithmetic alone cannot say on which side of one a value lies. It
// finds the nearest edge, which is then computed as NumPy does, and compared with the value.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "warpbook/bins.h"
#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/histogram/slots.cuh"

namespace warpbook::detail::histogram {

struct EvenFloats {
  double low;
  double least_above;
  double width;
  double per_width;
  unsigned bins;

  // None if neighbouring edges could round to the same number.
  static std::optional<EvenFloats> of(const EvenBins& even) {
    const auto low = static_cast<double>(even.low());
    const auto high = static_cast<double>(even.high());
    const double width = (high - low) / static_cast<double>(even.count());
    const double largest = std::max(std::abs(low), std::abs(high));
    if (!std::isnormal(width) || width < largest - std::nextafter(largest, 0.0)) return {};
    const double least_above =
        even.last_edge() == LastEdge::included ? std::nextafter(high, HUGE_VAL) : high;
    return EvenFloats{low, least_above, width, 1 / width, static_cast<unsigned>(even.count())};
  }

  __device__ void prepare() const {}

  template <class Value>
  __device__ __forceinline__ unsigned operator()(Value value) const {
    constexpr double rounder = 0x1.8p52;  // Adding it leaves the nearest integer in the low bits.
    const double x = detail::promoted(value);
    const double rounded = __fma_rn(x - low, per_width, rounder);
    const double edge = __dadd_rn(__dmul_rn(rounded - rounder, width), low);
    const unsigned bin = min(__double2loint(rounded) - (x < edge ? 1U : 0U), bins - 1);
    if (x < low) return bins + slot_below;
    if (x < least_above) return bin;
    return bins + (isnan(detail::promoted(value)) ? slot_nan : slot_above);
  }
};

}  // namespace warpbook::detail::histogram
