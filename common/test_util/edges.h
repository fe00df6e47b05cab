// A user's edges of a histogram's bins.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace test_util {

struct Edges {
  std::vector<long double> values;  // A long double holds any of a file's numbers exactly.
  bool are_integers = false;
};

// Reads edges, or refuses the first that is bad. A primitive cannot do that, since they reach it in
// device memory.
Edges load_edges(const std::string& path, std::size_t most_bins);

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/edges.h"
#endif
