// What the survey can run, and the drawn fields that make one case of it. Plain C++.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace survey {

class Trial;

inline constexpr int max_size = 1 << 26;

// The fields of a Case that a variant reads, beside those that all do.
struct Field {
  enum : std::uint16_t {
    distribution = 1U << 0U,
    nans = 1U << 1U,  // The distribution may hold some.
    segments = 1U << 2U,
    runs = 1U << 3U,
    share_kept = 1U << 4U,
    bins = 1U << 5U,
    sort_order = 1U << 6U,
    bit_range = 1U << 7U,
    in_place = 1U << 8U,
    k = 1U << 9U,
    device_count = 1U << 10U,  // Always, since it has kernels of its own.
    either_count = 1U << 11U,  // Sometimes.
    bin_width = 1U << 12U,
    axis = 1U << 13U,
    vocabulary = 1U << 14U  // The segments are equal rows of such a length.
  };
};

// A call with the types that it was compiled for.
struct Variant {
  std::string call;
  std::string type;
  int key_bytes;  // Of the keys, or of the values where there are no keys.
  unsigned fields;
  void (*set_up)(Trial&);

  [[nodiscard]] bool has(unsigned any_of) const { return (fields & any_of) != 0; }
};

using Variants = std::vector<Variant>;

enum class Distribution : std::uint8_t {
  uniform,
  normal,
  sorted,
  reversed,
  equal,
  few_distinct,
  zipf,
  clustered,
  low_entropy,
  small_range,
  many_magnitudes,
  mostly_zero,
  one_hot_value,
  hidden_hot_value,
  some_nan  // Last, so that the drawing can leave it out.
};

// The lengths of segments or runs. Some depend on Case::length.
enum class Shape : std::uint8_t {
  equal_rows,
  ragged_equal,
  log_normal,
  uniform_up_to,
  power_law,
  mostly_empty,
  one_huge
};

struct Case {
  const Variant* variant = nullptr;
  int index = 0;
  std::uint64_t seed = 0;  // Of the data.
  int size = 0;

  // A DeviceCount's bound over its count, or 0 for a count on the host. With ragged segments, it is
  // the segments that are counted.
  double slack = 0;
  int bound = 0;  // The length of the arrays.

  int input_offset = 0;  // In items, from an aligned address.
  int output_offset = 0;
  bool has_raw_scratch = false;
  Distribution distribution = Distribution::uniform;

  Shape shape = Shape::equal_rows;
  int length = 1;  // Also of a filter's clusters.
  int gap = 0;     // Between equal rows.
  int inner = 1;   // From 2 up, those rows lie along an axis.
  double share_kept = 0.5;

  int bins = 1;
  int bin_width = 1;  // For integers.
  bool has_edges = false;

  bool is_descending = false;
  bool is_in_place = false;
  int begin_bit = 0;
  int end_bit = 0;
  int k = 1;

  [[nodiscard]] bool has_device_count() const { return slack > 0; }
};

// One line, with every field that the case's variant reads.
std::string describe(const Case& drawn);

}  // namespace survey
