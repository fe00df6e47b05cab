// How much memory a sample needs for each kind of job, so that it can refuse a size at once.
#pragma once

namespace test_util {

struct MemoryNeed {
  struct Part {
    double copies;  // Of the input.
    double bytes_per_value = 0;
    double more_bytes = 0;

    [[nodiscard]] double total(double values, double value_bytes) const {
      return values * (copies * value_bytes + bytes_per_value) + more_bytes;
    }
  };

  // Where a need depends on the type or the data, these give the least. An allocation refuses the
  // rest.
  Part device;  // The input, the outputs and the scratch.
  Part host;    // The input, the results and the reference's arrays.
};

namespace memory_for {

inline constexpr MemoryNeed reduction{{1}, {1}};
inline constexpr MemoryNeed segmented_reduction{{1}, {1.5}};
inline constexpr MemoryNeed scan{{1, 4}, {1, 32}};
inline constexpr MemoryNeed argsort{{3.1, 16.8}, {2, 64}};
inline constexpr MemoryNeed filter{{3}, {6}};
inline constexpr MemoryNeed group_by{{11}, {9}};

constexpr MemoryNeed quantiles(double results, double scratch_bytes) {
  return {{1, 0, 8 * results + scratch_bytes}, {1, 8, 32 * results}};
}

constexpr MemoryNeed top_k(double slots, double scratch_bytes) {
  return {{1, 0, 16 * slots + scratch_bytes}, {1, 16, 48 * slots}};
}

}  // namespace memory_for
}  // namespace test_util
