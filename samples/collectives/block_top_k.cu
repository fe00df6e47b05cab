// Finds the k best scores of each row, a row to a block, with cub::BlockMergeSort and a comparator.
// The sort's storage is too large to be static, so it lives in dynamic shared memory.
//
//   nvcc -Icommon samples/collectives/block_top_k.cu -o block_top_k

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_merge_sort.cuh>
#include <iostream>
#include <vector>

#include "reference/collectives.h"
#include "test_util.h"

constexpr int block_threads = 512;  // BlockMergeSort needs a power of two.
constexpr int items_per_thread = 7;
constexpr int tile_size = block_threads * items_per_thread;

struct Candidate {
  double score;
  int column;
};

// It must be strict: `>=` would call each of two equal scores better than the other. Every
// comparison with a NaN is false, which would break the order too. So NaNs rank first, as in NumPy.
struct IsBetter {
  __device__ bool operator()(const Candidate& a, const Candidate& b) const {
    if (isnan(a.score) != isnan(b.score)) return isnan(a.score);
    return a.score > b.score || (!(a.score < b.score) && a.column < b.column);
  }
};

using Sort = cub::BlockMergeSort<Candidate, block_threads, items_per_thread>;
constexpr std::size_t storage_bytes = sizeof(Sort::TempStorage);  // 56 KiB; sm_75 has 64.

__global__ void __launch_bounds__(block_threads)
    top_k(const double* scores, int columns, int k, int* best_columns) {
  // Bytes promise no alignment of their own, so ask for the storage's.
  extern __shared__ __align__(alignof(Sort::TempStorage)) unsigned char shared[];
  auto& storage = *reinterpret_cast<Sort::TempStorage*>(shared);

  // The usual mistake is to pad a short row with zeros, which beat every negative score. The
  // padding must lose to all that is real, by this comparator.
  const Candidate worst{-INFINITY, tile_size};

  // The order before the sort does not matter, so load striped, which is coalesced.
  const double* const row = scores + std::size_t{blockIdx.x} * columns;
  Candidate items[items_per_thread];
  for (int i = 0; i < items_per_thread; ++i) {
    const int column = i * block_threads + threadIdx.x;
    items[i] = column < columns ? Candidate{row[column], column} : worst;
  }

  Sort(storage).Sort(items, IsBetter{});

  // They come out blocked: thread 0 has the first seven.
  for (int i = 0; i < items_per_thread; ++i) {
    const int place = threadIdx.x * items_per_thread + i;
    if (place < k) best_columns[std::size_t{blockIdx.x} * k + place] = items[i].column;
  }
}

void select_and_check(const std::vector<double>& host_scores, int rows, int columns, int k) {
  const test_util::DeviceBuffer<double> scores(host_scores);
  const test_util::DeviceBuffer<int> best(static_cast<std::size_t>(rows) * k);
  // Without this, a launch with more than 48 KiB fails.
  WARPBOOK_CHECK(
      cudaFuncSetAttribute(top_k, cudaFuncAttributeMaxDynamicSharedMemorySize, storage_bytes));
  top_k<<<rows, block_threads, storage_bytes>>>(scores.data(), columns, k, best.data());
  WARPBOOK_CHECK(cudaGetLastError());

  std::vector<int> actual = best.to_host();
  test_util::expect_equal("best columns", actual, reference::top_columns(host_scores, columns, k));

  actual.resize(k);
  std::vector<int> their_scores(k);
  for (int place = 0; place < k; ++place) their_scores[place] = host_scores[actual[place]];
  std::cout << "the best " << k << " of " << columns << ", in each of " << rows << " rows\n"
            << test_util::first_few("row 0, columns", actual)
            << test_util::first_few("row 0, scores", their_scores);
}

int main(int argc, char** argv) {
  int columns = 3001;
  int rows = 20;
  int k = 8;
  std::uint64_t seed = 1;
  test_util::Program program("Finds the k best scores of each row with cub::BlockMergeSort.");
  program.add_number("--size", columns, "scores in a row", 1, tile_size);
  program.add_number("--rows", rows, "how many rows", 1);
  program.add_number("--k", k, "how many to keep of each, at most --size", 1, tile_size);
  program.add_seed(seed);

  return program.run(argc, argv, [&] {
    if (k > columns) {
      throw test_util::UsageError(test_util::concat("--k: ", k, " is more than the ", columns,
                                                    " scores in a row; give 1 to ", columns));
    }
    test_util::select_device(program);
    const std::size_t count = static_cast<std::size_t>(rows) * columns;
    const double bytes = test_util::bytes_of<double>(count);
    const double best_bytes = test_util::bytes_of<int>(rows) * k;
    test_util::require_memory(bytes + best_bytes, bytes + 3 * best_bytes);
    // Negative, as log-likelihoods are, and so few that some tie.
    std::vector<double> scores = test_util::random_positive_integers<double>(count, 1000, seed);
    for (double& score : scores) score = -score;
    if (rows > 1) scores[count - 1] = scores[count - 1 - columns / 2] = NAN;  // In the last row.
    select_and_check(scores, rows, columns, k);
  });
}
