// Up to eight blocks share a row, so that a row of 131,072 values fits in their registers and is
// read once. They form a cluster: they run at the same time, and can read each other's shared
// memory.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>
#include <cfloat>
#include <cub/block/block_reduce.cuh>

#include "problem.cuh"

namespace cluster {

constexpr int block_threads = 512;
constexpr int held_packs = 8;
constexpr int held_values = 4 * held_packs * block_threads;
constexpr int max_cluster_blocks = 8;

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

__global__ void __launch_bounds__(block_threads, 2)
    softmax(Matrix<float> logits, Matrix<float> shares) {
#if __CUDA_ARCH__ >= 900 || !defined(__CUDA_ARCH__)
  const cooperative_groups::cluster_group blocks = cooperative_groups::this_cluster();
  const int row = blockIdx.x / blocks.num_blocks();
  const int first = blocks.block_rank() * held_values + 4 * threadIdx.x;
  const int stride = 4 * block_threads;
  // What does not fit in the cluster is still read twice.
  const int rest = blocks.num_blocks() * held_values + 4 * blocks.thread_rank();
  const int rest_stride = blocks.num_blocks() * stride;

  Pack<float> held[held_packs];
  for (int i = 0; i < held_packs; ++i) {
    held[i] = logits.load_pack(row, first + i * stride, -INFINITY);
  }
  Summary summary = empty_summary();
  for (int column = rest; column < logits.columns; column += rest_stride) {
    add(summary, logits.load_pack(row, column, -INFINITY));
  }
#pragma unroll
  for (const Pack<float>& pack : held) add(summary, pack);

  __shared__ Summary block_summary;
  summary = cub::BlockReduce<Summary, block_threads>().Reduce(
      summary, [](Summary a, Summary b) { return merge(a, b); });
  if (threadIdx.x == 0) block_summary = summary;
  blocks.sync();
  summary = empty_summary();
  for (unsigned block = 0; block < blocks.num_blocks(); ++block) {
    summary = merge(summary, *blocks.map_shared_rank(&block_summary, block));
  }
  blocks.barrier_arrive();  // This thread has read the other blocks' summaries.
  const float scale = 1 / summary.sum;

  for (int column = rest; column < logits.columns; column += rest_stride) {
    shares.store_pack(row, column,
                      shares_of(logits.load_pack(row, column), summary.maximum, scale));
  }
  for (int i = 0; i < held_packs; ++i) {
    shares.store_pack(row, first + i * stride, shares_of(held[i], summary.maximum, scale));
  }
  blocks.barrier_wait();  // A block must not exit while another may still read its shared memory.
#endif
}

void launch(const Problem& problem) {
  const int needed = cuda::ceil_div(problem.logits.columns, held_values);
  const unsigned cluster_blocks = std::min(needed, max_cluster_blocks);
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {cluster_blocks, 1, 1};
  cudaLaunchConfig_t config{};
  config.gridDim = problem.logits.rows * cluster_blocks;
  config.blockDim = block_threads;
  config.stream = problem.stream;
  config.attrs = &attribute;
  config.numAttrs = 1;
  WARPBOOK_CHECK(cudaLaunchKernelEx(&config, softmax, problem.logits, problem.shares));
}

const Step step("cluster", launch, test_util::Architecture::sm_90);

}  // namespace cluster
