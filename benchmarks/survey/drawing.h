// Where the cases come from: a seed, or a fixed list.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "case.h"

namespace survey {

// It depends only on its arguments, so one case can be repeated without those before it.
Case draw_case(const Variants& variants, std::uint64_t seed, int index, std::optional<int> size);

// Shapes that are known to be hard. The seed chooses only their data.
std::vector<Case> listed_cases(const Variants& variants, std::uint64_t seed);

}  // namespace survey
