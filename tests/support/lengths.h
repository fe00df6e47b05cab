// Seeded lengths for segments and for runs, in the patterns that real data has and in some that it
// should not.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace support {

// The names of the patterns in which no length is 0, and of them all.
std::vector<std::string> run_patterns();
std::vector<std::string> segment_patterns();

// They add up to `size`, if each empty one counts as 1.
std::vector<int> random_lengths(const std::string& pattern, int size, std::uint64_t seed);

// Where each segment starts, and then where the last ends. `before` items are in no segment.
inline std::vector<std::int64_t> offsets_of(const std::vector<int>& lengths,
                                            std::int64_t before = 0) {
  std::vector<std::int64_t> offsets{before};
  for (const int length : lengths) offsets.push_back(offsets.back() + length);
  return offsets;
}

}  // namespace support
