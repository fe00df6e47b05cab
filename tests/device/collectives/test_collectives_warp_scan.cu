// cub::WarpScan agrees with the host, by shuffles and through shared memory, and gives its total
// and its broadcast to every lane of the right logical warp.

#include <cstddef>
#include <cstdint>
#include <cub/warp/warp_scan.cuh>
#include <string>
#include <type_traits>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"
#include "support/reductions.cuh"

namespace {

using namespace collectives_test;

// Each lane has four results. values[0] starts the exclusive scan; block b broadcasts lane b.
template <class T, class Op, class S>
__global__ void scan_and_broadcast(const T* values, T* results) {
  using Warp = cub::WarpScan<T, S::x>;
  __shared__ typename Warp::TempStorage storage[S::y];
  support::poison_storage(storage);
  Warp warp(storage[threadIdx.y]);
  const int thread = blockIdx.x * S::threads + support::linear_thread();
  T* const mine = &results[4 * std::ptrdiff_t{thread}];

  T inclusive;
  T total;
  if constexpr (std::is_same_v<Op, warpbook::Sum>) {  // CUB has a path of its own for sums.
    warp.InclusiveSum(values[thread], inclusive, total);
  } else {
    warp.InclusiveScan(values[thread], inclusive, Op{}, total);
  }
  __syncthreads();
  T exclusive;
  warp.ExclusiveScan(values[thread], exclusive, values[0], Op{});
  __syncthreads();
  mine[0] = inclusive;
  mine[1] = total;
  mine[2] = exclusive;
  mine[3] = warp.Broadcast(values[thread], blockIdx.x);
}

// Logical warp w is a partial tile of w % width + 1 values, padded with the identity.
template <class Reduction, class T = typename Reduction::Value>
void check(Kernel<T> kernel, const Tile& tile, std::uint64_t seed) {
  const std::size_t width = tile.block.x;
  auto values = support::make_values<Reduction>(width * tile.size(), seed);
  std::vector<T> expected;
  for (std::size_t first = 0; first < values.size(); first += width) {
    const std::size_t valid = first / width % width + 1;
    for (std::size_t lane = valid; lane < width; ++lane) values[first + lane] = Reduction::identity;
    T before = values[0];
    for (std::size_t lane = 0; lane < width; ++lane) {
      expected.insert(expected.end(), {support::reduce_on_host<Reduction>(&values[first], lane + 1),
                                       support::reduce_on_host<Reduction>(&values[first], valid),
                                       before, values[first + first / tile.size()]});
      before = support::combine<Reduction>(before, values[first + lane]);
    }
  }
  test_util::expect_equal("inclusive, total, exclusive and broadcast, by lane",
                          launch(kernel, width, tile.block, values, expected.size()), expected);
}

template <class Reduction, int... Widths>
void add_widths(support::Suite& suite, const std::string& name) {
  using Op = typename Reduction::Op;
  (add_case(suite, name, check<Reduction>,
            scan_and_broadcast<typename Reduction::Value, Op, LogicalWarps<Widths>>,
            LogicalWarps<Widths>::tile()),
   ...);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::WarpScan against scans on the host.");
  add_widths<support::SumOf<int>, 1, 2, 3, 7, 8, 16, 31, 32>(suite, "int");
  add_widths<support::SumOf<double>, 4, 5, 32>(suite, "double");
  add_widths<support::Composition, 1, 2, 3, 7, 8, 16, 31, 32>(suite, "non_commutative");
  return suite.run(argc, argv);
}
