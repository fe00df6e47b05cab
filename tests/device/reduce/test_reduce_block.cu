// cub::BlockReduce agrees with the host: each algorithm, in odd and multi-dimensional blocks, on
// whole and partial tiles, with its storage poisoned at first and then reused.

#include <cstddef>
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <string>
#include <type_traits>
#include <vector>

#include "device/reduce/block_kernel.cuh"
#include "support/reductions.cuh"
#include "support/suite.h"
#include "test_util.h"

namespace {

using test_util::concat;

using reduce_test::items_per_thread;
using reduce_test::Results;

// As many blocks as threads, so that every length of partial tile is tried.
template <class Reduction, class T = typename Reduction::Value>
void check(void (*kernel)(const T*, Results<T>), dim3 block, std::uint64_t seed) {
  const std::size_t threads = std::size_t{block.x} * block.y * block.z;
  const auto host_values = support::make_values<Reduction>(threads * (items_per_thread + 1), seed);
  const test_util::DeviceBuffer<T> values(host_values);
  const test_util::DeviceBuffer<T> whole(threads);
  const test_util::DeviceBuffer<T> partial(threads);
  const test_util::DeviceBuffer<T> arrays(threads);
  kernel<<<threads, block>>>(values.data(), {whole.data(), partial.data(), arrays.data()});
  support::finish_kernels();

  const auto totals = [&](const auto& count_in_block) {
    std::vector<T> results(threads);
    for (std::size_t b = 0; b < threads; ++b) {
      results[b] = support::reduce_on_host<Reduction>(&host_values[b], count_in_block(b));
    }
    return results;
  };
  test_util::expect_equal("whole tiles", whole.to_host(), totals([&](auto) { return threads; }));
  test_util::expect_equal("partial tiles", partial.to_host(), totals([](auto b) { return b + 1; }));
  test_util::expect_equal("arrays", arrays.to_host(),
                          totals([&](auto) { return threads * items_per_thread; }));
}

// `kernel` is null for a configuration that CUB does not support.
template <class Reduction, class T = typename Reduction::Value>
void add_case(support::Suite& suite, const std::string& prefix, dim3 block,
              void (*kernel)(const T*, Results<T>)) {
  const std::string name = concat(prefix, '/', block.x, 'x', block.y, 'x', block.z);
  const std::uint64_t threads = std::uint64_t{block.x} * block.y * block.z;
  if (kernel == nullptr) {
    suite.add_not_run(name, "the algorithm supports only commutative operators");
  } else {
    suite.add(name, threads * threads,
              [=, &suite] { check<Reduction>(kernel, block, suite.seed()); });
  }
}

template <class Reduction, cub::BlockReduceAlgorithm Algorithm, int X, int Y = 1, int Z = 1>
void add_shape(support::Suite& suite, const std::string& prefix) {
  using T = typename Reduction::Value;
  void (*kernel)(const T*, Results<T>) = nullptr;
  if constexpr (Algorithm != cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY ||
                !std::is_same_v<Reduction, support::Composition>) {
    kernel = reduce_test::reduce_three_ways<T, typename Reduction::Op, Algorithm, X, Y, Z>;
  }
  add_case<Reduction>(suite, prefix, dim3(X, Y, Z), kernel);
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
  add_reduction<Algorithm, support::SumOf<int>>(suite, name + "/int");
  add_reduction<Algorithm, support::SumOf<float>>(suite, name + "/float");
  add_reduction<Algorithm, support::Composition>(suite, name + "/non_commutative");
  add_reduction<Algorithm, support::SumOfRecords<std::uint16_t, 3>>(suite, name + "/struct");
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::BlockReduce against a reduction on the host.");
  add_algorithm<cub::BLOCK_REDUCE_WARP_REDUCTIONS>(suite, "warp_reductions");
  add_algorithm<cub::BLOCK_REDUCE_RAKING>(suite, "raking");
  add_algorithm<cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY>(suite, "commutative_only");
  return suite.run(argc, argv);
}
