// Operators that show how a primitive groups its values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <vector>

namespace support {

// The values from `first` to `last` of the segment that starts at `head`. They count from 1, so
// zeros are of no segment.
struct Interval {
  std::uint32_t first;
  std::uint32_t last;
  std::uint32_t head;

  bool operator==(const Interval& other) const {
    return first == other.first && last == other.last && head == other.head;
  }
  friend std::ostream& operator<<(std::ostream& out, const Interval& interval) {
    return out << interval.first << " to " << interval.last << " from " << interval.head;
  }
};

// An exclusive scan's initial value.
inline constexpr Interval before_any{~0U, ~0U, ~0U};

// One for each of `count` values.
inline std::vector<Interval> intervals(const std::vector<std::int64_t>& offsets,
                                       std::size_t count) {
  std::vector<Interval> values(count);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    const auto head = static_cast<std::uint32_t>(offsets[s] + 1);
    for (std::uint32_t i = head; i <= offsets[s + 1]; ++i) values[i - 1] = {i, i, head};
  }
  return values;
}

// On the device it counts each call that is not for adjacent intervals of one segment, even if the
// result is dropped.
struct Join {
  unsigned* wrong_calls;

  __host__ __device__ Interval operator()(Interval earlier, Interval later) const {
#ifdef __CUDA_ARCH__
    const bool fits = earlier.head == ~0U
                          ? later.first == later.head
                          : earlier.last + 1 == later.first && earlier.head == later.head;
    if (!fits || later.head == 0) atomicAdd(wrong_calls, 1);
#endif
    return {earlier.first, later.last, later.head};
  }
};

// Given zeros, it gives the most additions that any of them went through. Adding the identity
// rounds nothing, and does not count.
struct CountAdditions {
  static constexpr float identity = -1;

  __device__ float operator()(float a, float b) const {
    return fmaxf(a, b) + (a == identity || b == identity ? 0 : 1);
  }
};

}  // namespace support
