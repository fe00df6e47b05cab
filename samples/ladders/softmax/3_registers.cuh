// The threads keep what they have read in registers, so that it need not be read again. A block
// holds 32,768 values this way: the whole of a shorter row, and the start of a longer one.
#pragma once

#include <cfloat>
#include <cub/block/block_reduce.cuh>

#include "problem.cuh"

namespace registers {

constexpr int block_threads = 1024;
constexpr int held_packs = 8;

// Of some of a row's logits: their maximum, and the sum of their exp(x - maximum).
struct Summary {
  float maximum;
  float sum;
};

// The summary of an empty set. If its maximum were -inf, merging two would give exp(-inf + inf),
// which is NaN.
__device__ Summary empty_summary() { return {-FLT_MAX, 0}; }

__device__ Summary merge(Summary a, Summary b) {
  const float maximum = fmaxf(a.maximum, b.maximum);
  return {maximum, a.sum * __expf(a.maximum - maximum) + b.sum * __expf(b.maximum - maximum)};
}

__device__ void add(Summary& summary, Pack<float> pack) {
  const float old_maximum = summary.maximum;
  for (const float x : pack.items) summary.maximum = fmaxf(summary.maximum, x);
  summary.sum *= __expf(old_maximum - summary.maximum);
  for (const float x : pack.items) summary.sum += __expf(x - summary.maximum);
}

__device__ Pack<float> shares_of(Pack<float> pack, float maximum, float scale) {
  for (float& x : pack.items) x = __expf(x - maximum) * scale;
  return pack;
}

__global__ void __launch_bounds__(block_threads)
    softmax(Matrix<float> logits, Matrix<float> shares) {
  const int row = blockIdx.x;
  const int first = 4 * threadIdx.x;
  const int stride = 4 * block_threads;
  const int rest = first + held_packs * stride;  // What does not fit is still read twice.

  Pack<float> held[held_packs];
  for (int i = 0; i < held_packs; ++i) {
    held[i] = logits.load_pack(row, first + i * stride, -INFINITY);
  }
  Summary summary = empty_summary();
  for (int column = rest; column < logits.columns; column += stride) {
    add(summary, logits.load_pack(row, column, -INFINITY));
  }
#pragma unroll
  for (const Pack<float>& pack : held) add(summary, pack);

  __shared__ Summary block_summary;
  summary = cub::BlockReduce<Summary, block_threads>().Reduce(
      summary, [](Summary a, Summary b) { return merge(a, b); });
  if (threadIdx.x == 0) block_summary = summary;
  __syncthreads();
  summary = block_summary;
  const float scale = 1 / summary.sum;

  for (int column = rest; column < logits.columns; column += stride) {
    shares.store_pack(row, column,
                      shares_of(logits.load_pack(row, column), summary.maximum, scale));
  }
  for (int i = 0; i < held_packs; ++i) {
    shares.store_pack(row, first + i * stride, shares_of(held[i], summary.maximum, scale));
  }
}

void launch(const Problem& problem) {
  softmax<<<problem.logits.rows, block_threads, 0, problem.stream>>>(problem.logits,
                                                                     problem.shares);
}

const Step step("registers", launch);

}  // namespace registers
