// Sums of floats worked out on paper, for the exact sum and for its reference.
#pragma once

#include <cmath>
#include <ios>
#include <limits>
#include <string>
#include <vector>

#include "test_util/text.h"

namespace support {

// Tells any two floats apart, the two zeros too, but not two NaNs.
inline std::string exact_text(float value) {
  return std::isnan(value) ? "nan" : test_util::concat(std::hexfloat, value);
}

struct KnownSum {
  std::string name;
  std::vector<float> values;
  float sum;
};

// Each comes with its mirror image too.
inline std::vector<KnownSum> known_sums() {
  using Limits = std::numeric_limits<float>;
  constexpr float most = Limits::max();
  constexpr float least = Limits::denorm_min();
  constexpr float inf = Limits::infinity();
  constexpr float nan = Limits::quiet_NaN();
  std::vector<KnownSum> sums = {
      {"nothing", {}, 0},
      {"zero", {0}, 0},
      {"cancellation", {0x1p100F, 1, -0x1p100F}, 1},
      {"widest_cancellation", {most, least, -most}, least},
      {"subnormals", {least, least, least}, 3 * least},
      {"subnormals_to_normal", {0x1p-127F, 0x1p-127F, least}, 0x1.000002p-126F},
      {"normals_to_subnormal", {0x1.000002p-126F, -0x1p-126F}, least},
      {"tie_down_to_even", {1, 0x1p-24F}, 1},
      {"tie_up_to_even", {0x1.000002p0F, 0x1p-24F}, 0x1.000004p0F},
      {"just_over_a_tie", {1, 0x1p-24F, least}, 0x1.000002p0F},
      {"just_under_a_tie", {0x1.000002p0F, 0x1p-24F, -least}, 0x1.000002p0F},
      {"tie_below_a_power_of_two", {1, -0x1p-25F}, 1},
      {"just_under_that_tie", {1, -0x1p-25F, -least}, 0x1.FFFFFEp-1F},
      {"overflow_on_the_way", {most, most, most, -most, -most}, most},
      {"tie_that_overflows", {most, 0x1p103F}, inf},
      {"just_under_overflow", {most, 0x1p103F, -least}, most},
      {"far_past_overflow", std::vector<float>(5000, most), inf},
      {"infinity", {inf, -most, -most}, inf},
      {"both_infinities", {inf, 1, -inf}, nan},
      {"nan", {1, nan}, nan},
      {"nan_and_infinity", {inf, nan}, nan},
  };
  for (KnownSum mirror : std::vector<KnownSum>(sums)) {
    mirror.name += "_negated";
    for (float& value : mirror.values) value = -value;
    mirror.sum = 0 - mirror.sum;  // Zero stays positive.
    sums.push_back(mirror);
  }
  return sums;
}

}  // namespace support
