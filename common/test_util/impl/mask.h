// The definitions for test_util/mask.h.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/mask.h"
#include "test_util/npy.h"
#include "test_util/text.h"

namespace test_util {

WARPBOOK_DETAIL_INLINE Mask load_mask(const std::string& path,
                                      const std::vector<std::size_t>& shape) {
  detail::NpyReader reader(path);
  // In NumPy, integers would pick by index.
  reader.require_one_of<Bool>("save a condition, such as a != 0, instead");
  const Array<Bool> array = reader.read<Bool>(Empty::allowed);
  const auto [unmatched, row] =
      std::mismatch(array.shape.begin(), array.shape.end(), shape.begin(), shape.end());
  if (unmatched != array.shape.end()) {
    throw UsageError(concat(path, " has shape ", detail::shape_text(array.shape),
                            ", but the values have shape ", detail::shape_text(shape),
                            "; a mask has their shape, or its first dimensions"));
  }
  Mask mask{std::vector<std::uint8_t>(array.values.size()), {row, shape.end()}};
  std::transform(array.values.begin(), array.values.end(), mask.flags.begin(),
                 [](Bool flag) { return flag != Bool::no; });
  return mask;
}

}  // namespace test_util
