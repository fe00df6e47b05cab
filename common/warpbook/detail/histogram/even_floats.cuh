// Finds a float's slot among even bins, where numpy.histogram puts it as a float64.
//
// NumPy's edges are rounded, so arithmetic alone cannot say on which side of one a value lies. It
// finds the nearest edge, which is then computed as NumPy does, and compared with the value.
//
// Most GPUs are 32 to 64 times slower in double than in float. So narrower values are first
// compared in float, and only one that lies within rounding error of its edge needs the doubles.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>

#include "warpbook/bins.h"
#include "warpbook/detail/core/float16.h"
#include "warpbook/detail/histogram/slots.cuh"

namespace warpbook::detail::histogram {

// Edge k is low + k * width, in two parts. The coarse parts are multiples of one power of two, so
// their sum is exact in float. The fine parts are the rest, and are so small that their rounding
// leaves little doubt.
struct FloatEdges {
  float coarse_low = 0;
  float coarse_width = 0;
  float fine_low = 0;
  float fine_width = 0;
  float doubt_at_low = HUGE_VALF;  // These defaults leave every value in doubt.
  float doubt_per_edge = 0;
  float per_width = 0;

  static FloatEdges of(double low, double high, double width) {
    const double largest = std::max(std::abs(low), std::abs(high));
    const double step = std::ldexp(1.0, std::ilogb(largest) - 22);
    // Narrower bins could be missed by a whole one. Past these sizes, floats overflow or underflow.
    if (width < 8 * step || largest < 0x1p-40 || largest > 0x1p100) return {};
    const double coarse_low = std::round(low / step) * step;
    const double coarse_width = std::round(width / step) * step;
    const double fine_low = low - coarse_low;
    const double fine_width = width - coarse_width;
    // NumPy rounds an edge twice, unless it is the first or has no fine part.
    const bool is_exact = fine_low == 0 && fine_width == 0 && std::fmod(high, step) == 0;
    const double numpy_error = is_exact ? 0 : largest * 0x1p-50;
    const auto narrow = [](double value) { return static_cast<float>(value); };
    const double underflow = fine_low == 0 ? 0 : 0x1p-120;
    return {narrow(coarse_low),
            narrow(coarse_width),
            narrow(fine_low),
            narrow(fine_width),
            narrow(std::abs(fine_low) * 0x1p-21 + underflow),
            narrow(std::abs(fine_width) * 0x1p-21 + numpy_error),
            narrow(1 / width)};
  }

  struct Side {
    unsigned bin;
    bool is_certain;
  };

  // A value that is in no bin gets none of theirs, or else is not certain.
  [[nodiscard]] __device__ Side side_of(float x) const {
    constexpr float rounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
    const float rounded = fmaf(x - coarse_low, per_width, rounder);
    const float edge = rounded - rounder;
    const float past_edge =
        (x - fmaf(edge, coarse_width, coarse_low)) - fmaf(edge, fine_width, fine_low);
    return {__float_as_uint(rounded) - __float_as_uint(rounder) - (past_edge < 0 ? 1U : 0U),
            fabsf(past_edge) >= fmaf(edge, doubt_per_edge, doubt_at_low)};
  }
};

struct EvenFloats {
  double low;
  double least_above;
  double width;
  double per_width;
  unsigned bins;
  FloatEdges in_float;
  float surely_below;  // Far enough out that no rounding, or flushing to zero, can matter.
  float surely_above;

  // None if neighbouring edges could round to the same number.
  static std::optional<EvenFloats> of(const EvenBins& even) {
    const auto low = static_cast<double>(even.low());
    const auto high = static_cast<double>(even.high());
    const double width = (high - low) / static_cast<double>(even.count());
    const double largest = std::max(std::abs(low), std::abs(high));
    if (!std::isnormal(width) || width < largest - std::nextafter(largest, 0.0)) return {};
    const double least_above =
        even.last_edge() == LastEdge::included ? std::nextafter(high, HUGE_VAL) : high;
    const double margin = largest * 0x1p-22 + 0x1p-120;
    return EvenFloats{low,
                      least_above,
                      width,
                      1 / width,
                      static_cast<unsigned>(even.count()),
                      FloatEdges::of(low, high, width),
                      static_cast<float>(low - margin),
                      static_cast<float>(high + margin)};
  }

  __device__ void prepare() const {}

  template <class Value>
  __device__ __forceinline__ unsigned operator()(Value value) const {
    if constexpr (std::is_same_v<Value, double>) {
      return slot_in_double(detail::promoted(value));
    } else {
      return slot_in_float(detail::promoted(value));
    }
  }

  [[nodiscard]] __device__ __forceinline__ unsigned slot_in_float(float x) const {
    const auto [bin, is_certain] = in_float.side_of(x);
    if (is_certain && bin < bins) return bin;
    if (x < surely_below) return bins + slot_below;
    if (x > surely_above) return bins + slot_above;
    return isnan(x) ? bins + slot_nan : slot_in_double(x);
  }

  [[nodiscard]] __device__ __forceinline__ unsigned slot_in_double(double x) const {
    constexpr double rounder = 0x1.8p52;
    const double rounded = __fma_rn(x - low, per_width, rounder);
    const double edge = __dadd_rn(__dmul_rn(rounded - rounder, width), low);
    const unsigned bin = min(__double2loint(rounded) - (x < edge ? 1U : 0U), bins - 1);
    if (x < low) return bins + slot_below;
    if (x < least_above) return bin;
    return bins + (isnan(x) ? slot_nan : slot_above);
  }
};

}  // namespace warpbook::detail::histogram
