// The offsets of ragged segments: random ones, and a user's. Segment s is the values from
// offsets[s] up to offsets[s + 1].
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "test_util/inputs.h"

namespace test_util {

// Cuts `count` values into segments whose lengths follow a power law: a fifth are empty, most have
// a few values, and one in a thousand has thousands.
template <class Offset = std::int64_t>
std::vector<Offset> skewed_offsets(std::size_t count, std::uint64_t seed) {
  constexpr std::uint64_t steps = 1 << 16;
  Random random(seed);
  std::vector<Offset> offsets{0};
  for (std::uint64_t end = 0; end < count;) {
    const std::uint64_t length = 4 * steps / (1 + random.below(steps)) - 4;
    end += std::min<std::uint64_t>(length, count - end);
    offsets.push_back(static_cast<Offset>(end));
  }
  return offsets;
}

// Reads offsets that divide all of `count` values, or refuses the first that is bad. A primitive
// cannot do that, since they reach it in device memory.
std::vector<std::int64_t> load_offsets(const std::string& path, std::size_t count);

void require_one_dimension(const std::string& path, const std::vector<std::size_t>& shape);

// How an array is divided into segments.
struct Division {
  std::vector<std::int64_t> offsets;
  std::optional<std::size_t> row_length = std::nullopt;  // If the segments are known to be equal.

  [[nodiscard]] std::size_t segments() const { return offsets.size() - 1; }
};

// Divides the array of the file `path` at the offsets in `offsets_path`, or with none along its
// last axis.
Division divide(const std::string& path, const std::vector<std::size_t>& shape,
                const std::string& offsets_path);

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/offsets.h"
#endif
