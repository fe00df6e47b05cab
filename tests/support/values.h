// Inputs for trials, of any integer or float type, of Keyed, and of other structs.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/format.h"
#include "support/trial.h"

namespace support {

enum class Pattern : std::uint8_t { any, ordered, runs };

void fill(void* values, std::size_t count, Format format, Pattern pattern, std::uint64_t seed);

// None is zero, unless the magnitudes in a segment would then add up to more than `total`.
std::vector<int> whole_numbers(int count, const Segments& segments, int total, std::uint64_t seed);

template <class T>
std::vector<T> patterned(Trial& trial, int count, Pattern pattern) {
  std::vector<T> values(count);
  fill(values.data(), count, format_of<T>(), pattern, trial.random_bits());
  return values;
}

// The whole range of the type, with many ties, and many of its limits, zeros, infinities and NaNs.
template <class T>
std::vector<T> any_values(Trial& trial) {
  return patterned<T>(trial, trial.count, Pattern::any);
}

// The same without NaNs, so that `<` orders them.
template <class T>
std::vector<T> ordered_values(Trial& trial) {
  return patterned<T>(trial, trial.count, Pattern::ordered);
}

// Runs of equal values, from one to thousands long. A run of zeros has both signs.
template <class T>
std::vector<T> values_in_runs(Trial& trial) {
  return patterned<T>(trial, trial.count, Pattern::runs);
}

// Values whose sum over a segment is the same in any grouping. For a float these are whole numbers,
// none of whose partial sums is rounded. An integer type must be unsigned or narrow, so that
// nothing overflows.
template <class T>
std::vector<T> exact_terms(Trial& trial, const Segments& segments) {
  if constexpr (is_float<T>) {
    // It counts exactly up to twice the lowest bit of its exponent.
    const std::uint64_t infinity = format_of<T>().infinity;
    const int total = std::min<std::uint64_t>(2 * (infinity & -infinity), 16000000);
    std::vector<T> terms;
    for (const int term : whole_numbers(trial.count, segments, total, trial.random_bits())) {
      terms.push_back(T(static_cast<float>(term)));
    }
    return terms;
  } else {
    return any_values<T>(trial);
  }
}

template <class T>
std::vector<T> exact_terms(Trial& trial) {
  return exact_terms<T>(trial, trial.segments);
}

// Floats whose sum is rounded differently in each grouping.
inline std::vector<float> inexact_terms(Trial& trial) {
  std::vector<float> terms(trial.count);
  for (float& term : terms) term = static_cast<float>(trial.random_below(2001) - 1000) / 997;
  return terms;
}

// Ordered values whose best comes last, and half of the time in one more place. Left to chance, a
// limit of the type would come within the first few.
template <class T, class Better>
std::vector<T> values_with_late_best(Trial& trial, Better is_better) {
  std::vector<T> values = ordered_values<T>(trial);
  if (trial.count < 3) return values;
  const T best = *std::min_element(values.begin(), values.end(), is_better);
  const T worst = *std::max_element(values.begin(), values.end(), is_better);
  std::replace(values.begin(), values.end(), best, worst);
  values.back() = best;
  if (trial.random_below(2) == 0) values[trial.random_below(trial.count)] = best;
  return values;
}

inline std::vector<int> indices(int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// A predicate for any type. It looks at bytes, so it chooses NaNs too, and tells the zeros apart.
struct IsChosen {
  int of_256;

  // Chooses none, few or all in some trials, and about half in the others.
  static IsChosen at_random(Trial& trial) { return {trial.pick({100, 128, 200}, {0, 3, 256})}; }

  template <class T>
  HOST_DEVICE bool operator()(const T& value) const {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&value);
    return (bytes[0] * 36 + bytes[sizeof(T) - 1] * 5 + 77) % 256 < of_256;
  }
};

// A flag counts as set unless it is zero, so these are never 1, and some have a low byte of zero.
template <class T>
std::vector<std::int16_t> flags_of(const std::vector<T>& values, IsChosen is_chosen) {
  constexpr std::int16_t set[] = {256, -1, 2};
  std::vector<std::int16_t> flags(values.size());
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = is_chosen(values[i]) ? set[i % 3] : 0;
  return flags;
}

}  // namespace support
