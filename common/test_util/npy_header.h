// The header of a NumPy .npy file: magic, version, length, and a Python dictionary such as
//   {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
#pragma once

#include <cstddef>
#include <istream>
#include <string>
#include <vector>

namespace test_util::detail {

struct NpyHeader {
  std::string descr;  // Byte order, kind and bytes an element, such as "<f4".
  bool fortran_order = false;
  std::vector<std::size_t> shape;
};

// Leaves `file` at the first element. A UsageError's message reads on from the file's name.
NpyHeader read_npy_header(std::istream& file);

// As Python prints a tuple: (), (3,) or (3, 4).
std::string shape_text(const std::vector<std::size_t>& shape);

// Format 1.0, padded as NumPy pads it, so that the elements start at a multiple of 64 bytes.
std::string npy_header_bytes(const std::string& descr, const std::vector<std::size_t>& shape);

}  // namespace test_util::detail

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/npy_header.h"
#endif
