// What the survey learns of one case. Plain C++.
#pragma once

#include <algorithm>
#include <string>

namespace survey {

// A ratio under this is a loss.
inline constexpr double least_ratio = 0.95;

// By one clock, in microseconds.
struct Times {
  double ours = 0;
  double peer = 0;
  std::string peer_name;

  [[nodiscard]] double speedup() const { return peer / ours; }

  // The speedup, except that losing by under a microsecond is a tie.
  [[nodiscard]] double ratio() const {
    return ours - peer < 1 ? std::max(1.0, speedup()) : speedup();
  }
};

struct Result {
  std::string call;
  std::string description;
  std::string command;
  Times cold;            // By CUDA events, with L2 evicted.
  Times warm;            // By the wall clock, for each call of a loop.
  double on_random = 0;  // Our cold time on random data of the same shape; 0 if the data is random.

  [[nodiscard]] double ratio() const { return std::min(cold.ratio(), warm.ratio()); }
  [[nodiscard]] double slowdown() const { return on_random > 0 ? cold.ours / on_random : 0; }
};

}  // namespace survey
