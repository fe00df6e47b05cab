// cub::BlockScan agrees with the host: each algorithm, in odd and multi-dimensional blocks, with
// a prefix callback that carries the total through three tiles in the same storage.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_scan.cuh>
#include <string>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"
#include "support/reductions.cuh"

namespace {

using namespace collectives_test;

constexpr int tiles = 3;

// values[0] is the initial value. Each later one gets its inclusive and its exclusive result, and
// the total that the callback ends with comes last.
template <class T, class Op, cub::BlockScanAlgorithm Algorithm, class S>
__global__ void __launch_bounds__(S::threads) scan_tiles(const T* values, T* results) {
  using Block = cub::BlockScan<T, S::x, Algorithm, S::y, S::z>;
  __shared__ typename Block::TempStorage storage;
  support::poison_storage(storage);

  T carried = values[0];  // By the callback, so right in thread 0 alone.
  T before = values[0];   // By the aggregate, which every thread gets.
  auto carry = [&](T tile_total) {
    const T prefix = carried;
    carried = Op{}(carried, tile_total);
    return prefix;
  };
  for (int first = support::linear_thread() * S::items; first < tiles * S::size; first += S::size) {
    T items[S::items];
    for (int i = 0; i < S::items; ++i) items[i] = values[1 + first + i];
    T inclusive[S::items];
    Block(storage).InclusiveScan(items, inclusive, Op{}, carry);
    __syncthreads();
    T tile_total;
    Block(storage).ExclusiveScan(items, items, before, Op{}, tile_total);
    __syncthreads();
    before = Op{}(before, tile_total);
    for (int i = 0; i < S::items; ++i) {
      const std::ptrdiff_t index = first + i;
      results[2 * index] = inclusive[i];
      results[2 * index + 1] = items[i];
    }
  }
  if (support::linear_thread() == 0) results[2 * tiles * S::size] = carried;
}

// The last tile is whole, and then partial and padded with the identity.
template <class Reduction, class T = typename Reduction::Value>
void check(Kernel<T> kernel, const Tile& tile, std::uint64_t seed) {
  for (const std::size_t padding : {std::size_t{0}, tile.size() / 2 + 1}) {
    auto values = support::make_values<Reduction>(1 + tiles * tile.size(), seed);
    std::fill_n(values.rbegin(), padding, Reduction::identity);
    std::vector<T> expected;
    T total = values[0];
    for (std::size_t i = 1; i < values.size(); ++i) {
      const T next = support::combine<Reduction>(total, values[i]);
      expected.insert(expected.end(), {next, total});
      total = next;
    }
    expected.push_back(total);
    test_util::expect_equal("inclusive and exclusive results, by value",
                            launch(kernel, 1, tile.block, values, expected.size()), expected);
  }
}

template <class Reduction, cub::BlockScanAlgorithm Algorithm, class... Shapes>
void add_shapes(support::Suite& suite, const std::string& name) {
  using Op = typename Reduction::Op;
  (add_case(suite, name, check<Reduction>,
            scan_tiles<typename Reduction::Value, Op, Algorithm, Shapes>, Shapes::tile()),
   ...);
}

template <cub::BlockScanAlgorithm Algorithm>
void add_algorithm(support::Suite& suite, const std::string& name) {
  add_shapes<support::SumOf<int>, Algorithm, Shape<1, 32>, Shape<2, 65>, Shape<4, 128>>(
      suite, name + "/int");
  add_shapes<support::Composition, Algorithm, Shape<3, 1>, Shape<3, 7>, Shape<1, 33>, Shape<1, 96>,
             Shape<3, 130>, Shape<1, 1024>, Shape<1, 3, 5, 7>, Shape<2, 8, 4, 2>>(
      suite, name + "/non_commutative");
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::BlockScan against scans on the host.");
  add_algorithm<cub::BLOCK_SCAN_RAKING>(suite, "raking");
  add_algorithm<cub::BLOCK_SCAN_RAKING_MEMOIZE>(suite, "memoize");
  // With a partial warp, this tests CUB's silent change to raking.
  add_algorithm<cub::BLOCK_SCAN_WARP_SCANS>(suite, "warp_scans");
  return suite.run(argc, argv);
}
