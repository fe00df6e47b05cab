// cub::BlockExchange turns each layout into the one that it names, with and without time slicing.

#include <cstddef>
#include <cstdint>
#include <cub/block/block_exchange.cuh>
#include <string>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"

namespace {

using namespace collectives_test;

// The warp-striped layout needs whole warps, so those two come last.
enum Way : std::uint8_t {
  to_striped,
  from_striped,
  reversed,
  to_warp_striped,
  from_warp_striped,
  way_count
};

__host__ __device__ constexpr int ways_for(int threads) {
  return threads % 32 == 0 ? way_count : to_warp_striped;
}

// Writes a tile for each way: the items as the threads then hold them.
template <class T, bool IsTimeSliced, class S>
__global__ void exchange_each_way(const T* values, T* results) {
  using Block = cub::BlockExchange<T, S::x, S::items, IsTimeSliced, S::y, S::z>;
  __shared__ typename Block::TempStorage storage;
  support::poison_storage(storage);
  const int first = support::linear_thread() * S::items;

  for (int way = 0; way < ways_for(S::threads); ++way) {
    T items[S::items];
    int ranks[S::items];
    for (int i = 0; i < S::items; ++i) {
      items[i] = values[first + i];
      ranks[i] = S::size - 1 - (first + i);
    }
    if (way == to_striped) Block(storage).BlockedToStriped(items, items);
    if (way == from_striped) Block(storage).StripedToBlocked(items, items);
    if (way == reversed) Block(storage).ScatterToBlocked(items, items, ranks);
    if (way == to_warp_striped) Block(storage).BlockedToWarpStriped(items, items);
    if (way == from_warp_striped) Block(storage).WarpStripedToBlocked(items, items);
    for (int i = 0; i < S::items; ++i) results[way * S::size + first + i] = items[i];
    __syncthreads();
  }
}

template <class T>
void check(Kernel<T> kernel, const Tile& tile, std::uint64_t seed) {
  const auto values = test_util::random_values<T>(tile.size(), seed);
  std::vector<T> expected(ways_for(tile.threads()) * tile.size());
  const auto result = [&](Way way, std::size_t i) -> T& {
    return expected.at(way * tile.size() + i);
  };
  for (std::size_t i = 0; i < tile.size(); ++i) {
    const std::size_t thread = i / tile.items;
    const std::size_t striped = i % tile.items * tile.threads() + thread;
    result(to_striped, i) = values[striped];
    result(from_striped, striped) = values[i];
    result(reversed, tile.size() - 1 - i) = values[i];
    if (ways_for(tile.threads()) < way_count) continue;
    const std::size_t warp_striped =
        thread / 32 * 32 * tile.items + i % tile.items * 32 + thread % 32;
    result(to_warp_striped, i) = values[warp_striped];
    result(from_warp_striped, warp_striped) = values[i];
  }
  test_util::expect_equal("items, by way", launch(kernel, 1, tile.block, values, expected.size()),
                          expected);
}

template <class T, class... Shapes>
void add_shapes(support::Suite& suite, const std::string& name) {
  (add_case(suite, "at_once/" + name, check<T>, exchange_each_way<T, false, Shapes>,
            Shapes::tile()),
   ...);
  (add_case(suite, "time_sliced/" + name, check<T>, exchange_each_way<T, true, Shapes>,
            Shapes::tile()),
   ...);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks each rearrangement of cub::BlockExchange.");
  add_shapes<std::uint8_t, Shape<4, 32>, Shape<3, 7, 3>>(suite, "u8");
  add_shapes<std::uint32_t, Shape<1, 96>, Shape<3, 33>, Shape<8, 64>, Shape<5, 130>>(suite, "u32");
  add_shapes<std::uint64_t, Shape<2, 8, 4, 2>, Shape<7, 16, 6>>(suite, "u64");
  return suite.run(argc, argv);
}
