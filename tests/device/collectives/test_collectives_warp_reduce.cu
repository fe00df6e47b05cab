// cub::WarpReduce agrees with the host: by shuffles and through shared memory, on whole and
// partial logical warps and on segments.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/warp/warp_reduce.cuh>
#include <string>
#include <type_traits>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"
#include "support/reductions.cuh"

namespace {

using namespace collectives_test;

// Logical warp w takes w % Width + 1 for its partial count and for its segments' length. Each lane
// has three results, and leaves alone those that CUB does not define for it.
template <class T, class Op, class S>
__global__ void reduce_three_ways(const T* values, T* results) {
  using Warp = cub::WarpReduce<T, S::x>;
  __shared__ typename Warp::TempStorage storage[S::y];
  support::poison_storage(storage);
  Warp warp(storage[threadIdx.y]);
  const int lane = threadIdx.x;
  const int length = (blockIdx.x * S::y + threadIdx.y) % S::x + 1;
  const int thread = blockIdx.x * S::threads + support::linear_thread();
  const int is_head = lane % length == 0 ? 1 : 0;

  const T own = values[thread];
  const auto record = [&](int which, bool is_defined, T result) {
    if (is_defined) results[3 * thread + which] = result;
    __syncthreads();
  };
  if constexpr (std::is_same_v<Op, warpbook::Sum>) {  // CUB has a path of its own for sums.
    record(0, lane == 0, warp.Sum(own));
    record(1, lane == 0, warp.Sum(own, length));
    record(2, is_head == 1, warp.HeadSegmentedSum(own, is_head));
  } else {
    record(0, lane == 0, warp.Reduce(own, Op{}));
    record(1, lane == 0, warp.Reduce(own, Op{}, length));
    record(2, is_head == 1, warp.HeadSegmentedReduce(own, is_head, Op{}));
  }
}

template <class Reduction, class T = typename Reduction::Value>
void check(Kernel<T> kernel, const Tile& tile, std::uint64_t seed) {
  const std::size_t width = tile.block.x;
  const auto values = support::make_values<Reduction>(width * tile.size(), seed);
  std::vector<T> expected(3 * values.size(), support::poison<T>());
  for (std::size_t first = 0; first < values.size(); first += width) {
    const std::size_t length = first / width % width + 1;
    expected[3 * first] = support::reduce_on_host<Reduction>(&values[first], width);
    expected[3 * first + 1] = support::reduce_on_host<Reduction>(&values[first], length);
    for (std::size_t head = 0; head < width; head += length) {
      expected[3 * (first + head) + 2] =
          support::reduce_on_host<Reduction>(&values[first + head], std::min(length, width - head));
    }
  }
  test_util::expect_equal("whole, partial and segmented results, by lane",
                          launch(kernel, width, tile.block, values, expected.size()), expected);
}

template <class Reduction, int... Widths>
void add_widths(support::Suite& suite, const std::string& name) {
  (add_case(
       suite, name, check<Reduction>,
       reduce_three_ways<typename Reduction::Value, typename Reduction::Op, LogicalWarps<Widths>>,
       LogicalWarps<Widths>::tile()),
   ...);
}

template <class Reduction>
void add_reduction(support::Suite& suite, const std::string& name) {
  add_widths<Reduction, 1, 2, 3, 7, 8, 16, 31, 32>(suite, name);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::WarpReduce against a reduction on the host.");
  add_reduction<support::SumOf<int>>(suite, "int");
  add_reduction<support::SumOf<double>>(suite, "double");
  add_reduction<support::Composition>(suite, "non_commutative");
  return suite.run(argc, argv);
}
