// A case's values and segments, made on the GPU.
#pragma once

#include <cstdint>

#include "trial.cuh"

namespace survey {

// In the case's distribution. A float is a multiple of 2^-60 from -1,000 to 1,000, and never -0.
template <class T>
T* make_values(Trial& trial);

// Whole numbers from 0 up to bins * width, times `unit`. The distribution chooses their bins.
template <class T>
T* make_binned_values(Trial& trial, int width, double unit);

// For sums, whose speed does not depend on the values. Floats add these exactly, in any order.
template <class T>
T* make_addends(Trial& trial) {
  return trial.input<T>(bench::SmallIntegers{trial.drawn.seed});
}

struct Segments {
  const int* offsets;  // Equal rows have them too, for the peers.
  int count;
  int bound;  // On the count. It is larger only for a DeviceCount.
  int longest;
  int items;

  // A peer that gives each segment a block would take up to seconds on these, and could not win.
  [[nodiscard]] bool has_dominant_one() const { return longest > 1 << 17 && longest > items / 16; }
  [[nodiscard]] bool are_too_many_for_blocks() const { return count > 1 << 21; }
  [[nodiscard]] bool suit_blocks() const {
    return !has_dominant_one() && !are_too_many_for_blocks();
  }
};

// They cover the case's items exactly.
Segments make_segments(Trial& trial);

}  // namespace survey
