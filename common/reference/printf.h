// The lines that the printf samples must deliver, made without any index arithmetic: the blocks
// and threads are simply counted, x fastest.
#pragma once

#include <string>
#include <vector>

namespace reference {

struct Extent {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;
};

namespace detail {

inline std::string label(unsigned block, unsigned thread) {
  return "[" + std::to_string(block) + ", " + std::to_string(thread) + "]:\t\t";
}

inline std::vector<Extent> points_in(Extent extent) {
  std::vector<Extent> points;
  for (unsigned z = 0; z < extent.z; ++z) {
    for (unsigned y = 0; y < extent.y; ++y) {
      for (unsigned x = 0; x < extent.x; ++x) points.push_back({x, y, z});
    }
  }
  return points;
}

}  // namespace detail

inline std::vector<std::string> value_lines(unsigned blocks, unsigned threads, int value) {
  std::vector<std::string> lines;
  for (unsigned block = 0; block < blocks; ++block) {
    for (unsigned thread = 0; thread < threads; ++thread) {
      lines.push_back(detail::label(block, thread) + "Value is: " + std::to_string(value));
    }
  }
  return lines;
}

inline std::vector<std::string> position_lines(Extent grid, Extent block) {
  std::vector<std::string> lines;
  unsigned block_number = 0;
  for (const Extent& b : detail::points_in(grid)) {
    unsigned thread_number = 0;
    for (const Extent& t : detail::points_in(block)) {
      lines.push_back(detail::label(block_number, thread_number++) +
                      "x = " + std::to_string(b.x * block.x + t.x) +
                      ", y = " + std::to_string(b.y * block.y + t.y) +
                      ", z = " + std::to_string(b.z * block.z + t.z));
    }
    ++block_number;
  }
  return lines;
}

// "A B C" for each three consecutive integers, from 0 on.
inline std::vector<std::string> counting_lines(int count) {
  std::vector<std::string> lines(count);
  int next = 0;
  for (std::string& line : lines) {
    for (const char* separator : {"", " ", " "}) line += separator + std::to_string(next++);
  }
  return lines;
}

}  // namespace reference
