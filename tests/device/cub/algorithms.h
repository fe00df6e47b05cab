// The cases that each of CUB's device-wide functions gets.
#pragma once

#include <string>

#include "support/trials.h"

namespace cub_test {

class Algorithms : public support::Trials {
 public:
  // `classes` is what the program checks, for its --help.
  explicit Algorithms(const std::string& classes);

  // NAME/empty, small, many_tiles, tile_edges and graph.
  void add(const std::string& name, const support::Check& check);

  // NAME/no_segments, empty_segments, few_short, many_short, long, huge and graph.
  void add_segmented(const std::string& name, const support::Check& check);
};

// For input in the class of a known defect. Its reproducer says whether it is still present.
[[noreturn]] void avoid_known_defect(int number);

}  // namespace cub_test
