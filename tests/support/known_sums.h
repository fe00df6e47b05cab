// Sums of floats and doubles worked out on paper, for the exact sum and for its reference.
#pragma once

#include <cmath>
#include <ios>
#include <limits>
#include <string>
#include <vector>

#include "test_util/text.h"

namespace support {

// Tells any two values apart, the two zeros too, but not two NaNs.
template <class Float>
std::string exact_text(Float value) {
  return std::isnan(value) ? "nan" : test_util::concat(std::hexfloat, value);
}

template <class Float>
struct KnownSum {
  std::string name;
  std::vector<Float> values;
  Float sum;
};

// Each comes with its mirror image too.
template <class Float>
std::vector<KnownSum<Float>> known_sums() {
  using Limits = std::numeric_limits<Float>;
  constexpr Float most = Limits::max();
  constexpr Float least = Limits::denorm_min();
  constexpr Float normal = Limits::min();
  constexpr Float step = Limits::epsilon();  // From 1 to the next value.
  constexpr Float inf = Limits::infinity();
  constexpr Float nan = Limits::quiet_NaN();
  const Float half_top_step = std::ldexp(step, Limits::max_exponent - 2);
  std::vector<KnownSum<Float>> sums = {
      {"nothing", {}, 0},
      {"zero", {0}, 0},
      {"cancellation", {0x1p100F, 1, -0x1p100F}, 1},
      {"widest_cancellation", {most, least, -most}, least},
      {"subnormals", {least, least, least}, 3 * least},
      {"subnormals_to_normal", {normal / 2, normal / 2, least}, normal + least},
      {"normals_to_subnormal", {normal + least, -normal}, least},
      {"tie_down_to_even", {1, step / 2}, 1},
      {"tie_up_to_even", {1 + step, step / 2}, 1 + 2 * step},
      {"just_over_a_tie", {1, step / 2, least}, 1 + step},
      {"over_a_tie_by_a_middle_digit", {1, step / 2, step * 0x1p-37F}, 1 + step},
      {"just_under_a_tie", {1 + step, step / 2, -least}, 1 + step},
      {"tie_below_a_power_of_two", {1, -step / 4}, 1},
      {"just_under_that_tie", {1, -step / 4, -least}, 1 - step / 2},
      {"overflow_on_the_way", {most, most, most, -most, -most}, most},
      {"tie_that_overflows", {most, half_top_step}, inf},
      {"just_under_overflow", {most, half_top_step, -least}, most},
      {"far_past_overflow", std::vector<Float>(5000, most), inf},
      {"infinity", {inf, -most, -most}, inf},
      {"both_infinities", {inf, 1, -inf}, nan},
      {"nan", {1, nan}, nan},
      {"nan_and_infinity", {inf, nan}, nan},
  };
  for (KnownSum<Float> mirror : std::vector<KnownSum<Float>>(sums)) {
    mirror.name += "_negated";
    for (Float& value : mirror.values) value = -value;
    mirror.sum = 0 - mirror.sum;  // Zero stays positive.
    sums.push_back(mirror);
  }
  return sums;
}

}  // namespace support
