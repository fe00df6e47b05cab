// NumPy's element types: their spellings, their names, and which conversions lose nothing.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace test_util::detail {

struct Dtype {
  char kind = '\0';  // NumPy's letter: b, i, u, f, c, M or m. Null for any other type.
  std::size_t bytes = 0;
  bool is_big_endian = false;

  [[nodiscard]] bool is(const Dtype& other) const {
    return kind == other.kind && bytes == other.bytes;
  }
  // A complex number is two floats, and anything else is one part.
  [[nodiscard]] std::size_t part_bytes() const { return kind == 'c' ? bytes / 2 : bytes; }
};

// Empty for a type that is no number and no time.
std::string dtype_name(const Dtype& type);

// NumPy writes "<f4", and other writers "f4", "=f4", "f" or "float32", all of which NumPy reads.
Dtype parse_dtype(std::string_view descr);

// How to get from `held` to one of `wanted` and lose nothing.
std::string conversion_advice(const Dtype& held, const std::vector<Dtype>& wanted);

}  // namespace test_util::detail

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/npy_dtype.h"
#endif
