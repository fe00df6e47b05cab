// A matrix in device memory, stored row by row.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cuda/cmath>
#include <vector>

#include "pack.cuh"
#include "test_util.h"

// What a kernel takes. Each row is padded to start on a 16-byte boundary, as wide accesses need.
// The padding holds NaNs, so a step that uses it or writes to it fails.
template <class T>
struct Matrix {
  T* data;
  int rows;
  int columns;
  int pitch;  // Items from the start of one row to the start of the next.

  // row * pitch can pass 2^31, so widen before multiplying.
  __device__ T& operator()(int row, int column) const {
    return data[static_cast<std::size_t>(row) * pitch + column];
  }

  [[nodiscard]] __device__ bool contains(int row, int column) const {
    return row < rows && column < columns;
  }

  // Gives `fill` in place of whatever lies outside the matrix.
  [[nodiscard]] __device__ Pack<T> load_pack(int row, int column, T fill = T{}) const {
    return ::load_pack(&(*this)(row, 0), column, row < rows ? columns : 0, fill);
  }

  __device__ void store_pack(int row, int column, Pack<T> pack) const {
    if (row < rows) ::store_pack(&(*this)(row, 0), column, columns, pack);
  }
};

// Owns the memory of a Matrix.
template <class T>
struct MatrixBuffer {
  test_util::DeviceBuffer<T> memory;
  Matrix<T> matrix;

  MatrixBuffer(int rows, int columns)
      : memory(static_cast<std::size_t>(rows) * pitch_for(columns)),
        matrix{memory.data(), rows, columns, pitch_for(columns)} {
    memory.poison();
  }

  // `values` has no padding.
  MatrixBuffer(int rows, int columns, const std::vector<T>& values) : MatrixBuffer(rows, columns) {
    const std::size_t row_bytes = columns * sizeof(T);
    WARPBOOK_CHECK(cudaMemcpy2D(matrix.data, matrix.pitch * sizeof(T), values.data(), row_bytes,
                                row_bytes, rows, cudaMemcpyHostToDevice));
    WARPBOOK_CHECK(cudaDeviceSynchronize());  // The copy may return before the data has arrived.
  }

  static int pitch_for(int columns) {
    return cuda::ceil_div(columns, Pack<T>::size) * Pack<T>::size;
  }

  static double bytes(int rows, int columns) {
    return rows * test_util::bytes_of<T>(pitch_for(columns));
  }
};
