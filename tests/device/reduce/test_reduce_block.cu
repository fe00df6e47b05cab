// cub::BlockReduce agrees with a left fold: each algorithm, in odd and multi-dimensional blocks, on
// whole and partial tiles, with its storage poisoned at first and then reused.

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <string>
#include <type_traits>
#include <vector>

#include "device/reduce/reductions.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace {

using test_util::concat;

constexpr int items_per_thread = 3;

template <class T>
struct Results {
  T* whole;    // Of one value from each thread.
  T* partial;  // Of the first b + 1 of those, in block b.
  T* arrays;   // Of items_per_thread values from each thread.
};

// CUB has a path of its own for sums.
template <class Op, class Block, class Input, class... ValidCount>
__device__ auto reduce_with(Block block, Input& input, ValidCount... valid_count) {
  if constexpr (std::is_same_v<Op, warpbook::Sum>) {
    return block.Sum(input, valid_count...);
  } else {
    return block.Reduce(input, Op{}, valid_count...);
  }
}

// Block b reads from values[b] on. The threads past a partial tile hold real values, which would
// change the result.
template <class T, class Op, cub::BlockReduceAlgorithm Algorithm, int X, int Y, int Z>
__global__ void __launch_bounds__(X * Y * Z)
    reduce_three_ways(const T* values, Results<T> results) {
  using Block = cub::BlockReduce<T, X, Algorithm, Y, Z>;
  __shared__ typename Block::TempStorage storage;
  const int thread = (threadIdx.z * Y + threadIdx.y) * X + threadIdx.x;
  for (unsigned i = thread; i < sizeof(storage); i += X * Y * Z) {
    reinterpret_cast<unsigned char*>(&storage)[i] = 0xA5;
  }
  __syncthreads();

  const T* const tile = values + blockIdx.x;
  T own = tile[thread];
  const T whole = reduce_with<Op>(Block(storage), own);
  __syncthreads();
  const T partial = reduce_with<Op>(Block(storage), own, static_cast<int>(blockIdx.x) + 1);
  __syncthreads();
  T items[items_per_thread];
  for (int i = 0; i < items_per_thread; ++i) items[i] = tile[thread * items_per_thread + i];
  const T arrays = reduce_with<Op>(Block(storage), items);

  if (thread != 0) return;
  results.whole[blockIdx.x] = whole;
  results.partial[blockIdx.x] = partial;
  results.arrays[blockIdx.x] = arrays;
}

// As many blocks as threads, so that every length of partial tile is tried.
template <class Reduction, class T = typename Reduction::Value>
void check(void (*kernel)(const T*, Results<T>), dim3 block, std::uint64_t seed) {
  const std::size_t threads = std::size_t{block.x} * block.y * block.z;
  const auto host_values =
      reduce_test::make_values<Reduction>(threads * (items_per_thread + 1), seed);
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<T> whole(threads);
  const test_util::DeviceBuffer<T> partial(threads);
  const test_util::DeviceBuffer<T> arrays(threads);
  kernel<<<threads, block>>>(values.data(), {whole.data(), partial.data(), arrays.data()});
  support::finish_kernels();

  const auto folds = [&](const auto& count_in_block) {
    std::vector<T> results(threads);
    for (std::size_t b = 0; b < threads; ++b) {
      results[b] = reduce_test::fold<Reduction>(&host_values[b], count_in_block(b));
    }
    return results;
  };
  test_util::expect_equal("whole tiles", whole.to_host(), folds([&](auto) { return threads; }));
  test_util::expect_equal("partial tiles", partial.to_host(), folds([](auto b) { return b + 1; }));
  test_util::expect_equal("arrays", arrays.to_host(),
                          folds([&](auto) { return threads * items_per_thread; }));
}

template <class Reduction, cub::BlockReduceAlgorithm Algorithm, int X, int Y = 1, int Z = 1>
void add_shape(support::Suite& suite, const std::string& prefix) {
  const std::string name = concat(prefix, '/', X, 'x', Y, 'x', Z);
  if constexpr (Algorithm == cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY &&
                std::is_same_v<Reduction, reduce_test::Composition>) {
    suite.add_not_run(name, "the algorithm supports only commutative operators");
  } else {
    constexpr std::uint64_t threads = std::uint64_t{X} * Y * Z;
    const auto kernel =
        reduce_three_ways<typename Reduction::Value, typename Reduction::Op, Algorithm, X, Y, Z>;
    suite.add(name, threads * threads,
              [&suite, kernel] { check<Reduction>(kernel, dim3(X, Y, Z), suite.seed()); });
  }
}

template <class Reduction, cub::BlockReduceAlgorithm Algorithm, int... Threads>
void add_shapes(support::Suite& suite, const std::string& prefix) {
  (add_shape<Reduction, Algorithm, Threads>(suite, prefix), ...);
  add_shape<Reduction, Algorithm, 16, 8>(suite, prefix);
  add_shape<Reduction, Algorithm, 7, 3>(suite, prefix);
  add_shape<Reduction, Algorithm, 8, 4, 4>(suite, prefix);
  add_shape<Reduction, Algorithm, 3, 5, 7>(suite, prefix);
}

template <cub::BlockReduceAlgorithm Algorithm, class Reduction>
void add_reduction(support::Suite& suite, const std::string& prefix) {
  add_shapes<Reduction, Algorithm, 1, 7, 32, 33, 65, 96, 128, 130, 1000, 1024>(suite, prefix);
}

template <cub::BlockReduceAlgorithm Algorithm>
void add_algorithm(support::Suite& suite, const std::string& name) {
  add_reduction<Algorithm, reduce_test::SumOf<int>>(suite, name + "/int");
  add_reduction<Algorithm, reduce_test::SumOf<float>>(suite, name + "/float");
  add_reduction<Algorithm, reduce_test::Composition>(suite, name + "/non_commutative");
  add_reduction<Algorithm, reduce_test::SumOfRecords<std::uint16_t, 3>>(suite, name + "/struct");
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::BlockReduce against a left fold on the host.");
  add_algorithm<cub::BLOCK_REDUCE_WARP_REDUCTIONS>(suite, "warp_reductions");
  add_algorithm<cub::BLOCK_REDUCE_RAKING>(suite, "raking");
  add_algorithm<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>(suite, "commutative_only");
  return suite.run(argc, argv);
}
