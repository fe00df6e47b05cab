// cub::BlockHistogram counts a tile and adds a second: both algorithms, in odd and
// multi-dimensional blocks, with fewer and with more bins than threads.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_histogram.cuh>
#include <string>
#include <vector>

#include "device/collectives/launch.cuh"
#include "reference/collectives.h"
#include "support/block.cuh"

namespace {

using namespace collectives_test;

template <class T, int Bins, cub::BlockHistogramAlgorithm Algorithm, class S>
__global__ void count_two_tiles(const T* values, unsigned* results) {
  using Block = cub::BlockHistogram<T, S::x, S::items, Bins, Algorithm, S::y, S::z>;
  __shared__ typename Block::TempStorage storage;
  __shared__ unsigned counts[Bins];
  support::poison_storage(storage);
  support::poison_storage(counts);
  const int thread = support::linear_thread();

  T items[S::items];
  for (int i = 0; i < S::items; ++i) items[i] = values[thread * S::items + i];
  Block(storage).Histogram(items, counts);
  __syncthreads();
  for (int i = 0; i < S::items; ++i) items[i] = values[S::size + thread * S::items + i];
  Block(storage).Composite(items, counts);
  __syncthreads();
  for (int bin = thread; bin < Bins; bin += S::threads) results[bin] = counts[bin];
}

// From none to all of the values are padding, in the first bin or in the last.
template <class T, int Bins>
void check(Kernel<T, unsigned> kernel, const Tile& tile, std::uint64_t seed) {
  for (const std::size_t padded : {std::size_t{0}, tile.size() / 2 + 1, 2 * tile.size()}) {
    for (const int padding : {0, Bins - 1}) {
      auto values = test_util::random_values<T>(2 * tile.size(), seed);
      for (T& value : values) value %= Bins;
      std::fill_n(values.rbegin(), padded, padding);
      test_util::expect_equal(test_util::concat("counts with ", padded, " of ", padding),
                              launch(kernel, 1, tile.block, values, Bins),
                              reference::histogram(values, Bins));
    }
  }
}

template <class T, int Bins, class S>
void add_both(support::Suite& suite) {
  add_case(suite, test_util::concat("atomic/bins=", Bins), check<T, Bins>,
           count_two_tiles<T, Bins, cub::BLOCK_HISTO_ATOMIC, S>, S::tile());
  add_case(suite, test_util::concat("sort/bins=", Bins), check<T, Bins>,
           count_two_tiles<T, Bins, cub::BLOCK_HISTO_SORT, S>, S::tile());
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::BlockHistogram against counts on the host.");
  add_both<std::uint8_t, 1, Shape<1, 32>>(suite);
  add_both<std::uint8_t, 7, Shape<3, 33>>(suite);
  add_both<std::uint8_t, 256, Shape<5, 16>>(suite);
  add_both<std::uint8_t, 256, Shape<8, 32, 4>>(suite);
  add_both<std::uint8_t, 105, Shape<1, 3, 5, 7>>(suite);
  add_both<std::uint16_t, 1000, Shape<4, 130>>(suite);
  return suite.run(argc, argv);
}
