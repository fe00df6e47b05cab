// An outer x length x inner array as rows, so that a reference for rows serves any axis.
#pragma once

#include <cstddef>
#include <vector>

namespace reference {

// Transposes each of the matrices that lie one after another in `values`.
template <class T>
std::vector<T> transpose_each(const std::vector<T>& values, std::size_t rows, std::size_t columns) {
  std::vector<T> transposed(values.size());
  for (std::size_t first = 0; first < values.size(); first += rows * columns) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        transposed[first + column * rows + row] = values[first + row * columns + column];
      }
    }
  }
  return transposed;
}

}  // namespace reference
