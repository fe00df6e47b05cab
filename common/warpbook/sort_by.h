// What a device-level sort orders its keys by.
#pragma once

#include <optional>

#include "warpbook/sort_order.h"

namespace warpbook {

// A range counts bits from the lowest, and leaves out end_bit. Its bits are those of the unsigned
// number that orders as the key does: a signed integer with its sign bit inverted; a float with all
// its bits inverted if it is below zero, else with its sign bit set; all ones for any NaN.
struct SortBy {
  SortOrder order = SortOrder::ascending;
  int begin_bit = 0;
  std::optional<int> end_bit = std::nullopt;  // The key's width if not given.
};

}  // namespace warpbook
