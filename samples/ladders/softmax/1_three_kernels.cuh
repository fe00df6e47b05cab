// A kernel for each line of the definition: the maximum, the sum, and the division. Each has a
// block for each row, and each reads the whole matrix.
#pragma once

#include <cfloat>
#include <cub/block/block_reduce.cuh>

#include "problem.cuh"

namespace three_kernels {

constexpr int block_threads = 1024;
constexpr int stride = 4 * block_threads;

__global__ void find_maxima(Matrix<float> logits, float* maxima) {
  const int row = blockIdx.x;
  float maximum = -FLT_MAX;
  for (int column = 4 * threadIdx.x; column < logits.columns; column += stride) {
    const Pack<float> pack = logits.load_pack(row, column, -INFINITY);
    for (const float x : pack.items) maximum = fmaxf(maximum, x);
  }
  const auto larger = [](float a, float b) { return fmaxf(a, b); };
  maximum = cub::BlockReduce<float, block_threads>().Reduce(maximum, larger);
  if (threadIdx.x == 0) maxima[row] = maximum;
}

__global__ void find_sums(Matrix<float> logits, const float* maxima, float* sums) {
  const int row = blockIdx.x;
  const float maximum = maxima[row];
  float sum = 0;
  for (int column = 4 * threadIdx.x; column < logits.columns; column += stride) {
    const Pack<float> pack = logits.load_pack(row, column, -INFINITY);  // exp(-inf) adds nothing.
    for (const float x : pack.items) sum += __expf(x - maximum);
  }
  sum = cub::BlockReduce<float, block_threads>().Sum(sum);
  if (threadIdx.x == 0) sums[row] = sum;
}

__global__ void divide(Matrix<float> logits, const float* maxima, const float* sums,
                       Matrix<float> shares) {
  const int row = blockIdx.x;
  const float maximum = maxima[row];
  const float scale = 1 / sums[row];
  for (int column = 4 * threadIdx.x; column < logits.columns; column += stride) {
    Pack<float> pack = logits.load_pack(row, column);
    for (float& x : pack.items) x = __expf(x - maximum) * scale;
    shares.store_pack(row, column, pack);
  }
}

void launch(const Problem& problem) {
  const int rows = problem.logits.rows;
  float* const maxima = problem.scratch;
  float* const sums = maxima + rows;
  find_maxima<<<rows, block_threads, 0, problem.stream>>>(problem.logits, maxima);
  find_sums<<<rows, block_threads, 0, problem.stream>>>(problem.logits, maxima, sums);
  divide<<<rows, block_threads, 0, problem.stream>>>(problem.logits, maxima, sums, problem.shares);
}

const Step step("three_kernels", launch);

}  // namespace three_kernels
