// Narrowing CUDA_VISIBLE_DEVICES to one of the GPUs that it already allows.
#pragma once

#include <cstddef>
#include <sstream>
#include <string>

#include "test_util/errors.h"
#include "test_util/text.h"

namespace runner {

// The value that shows only the GPU which CUDA numbers `index` under `visible`. That is the
// variable's present value, or null; its entries may be numbers or UUIDs.
inline std::string only_device(std::size_t index, const char* visible) {
  if (visible == nullptr) return std::to_string(index);
  std::istringstream entries(visible);
  std::string entry;
  for (std::size_t i = 0; std::getline(entries, entry, ','); ++i) {
    if (i == index) return entry;
  }
  throw test_util::UsageError(test_util::concat(
      "CUDA_VISIBLE_DEVICES=", test_util::detail::visible(visible), " has no device ", index));
}

}  // namespace runner
