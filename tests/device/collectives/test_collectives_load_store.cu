// Each algorithm of cub::BlockLoad gives the layout that it names, and cub::BlockStore puts it
// back: a whole tile, and every partial one, with nothing written past its end.

#include <cstddef>
#include <cstdint>
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <string>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"

namespace {

using namespace collectives_test;

constexpr int padding = 7;

// Block b moves b values, and writes two tiles: the items as its threads held them, and as stored.
template <class T, cub::BlockLoadAlgorithm LoadBy, cub::BlockStoreAlgorithm StoreBy, class S>
__global__ void load_and_store(const T* values, T* results) {
  using Load = cub::BlockLoad<T, S::x, S::items, LoadBy, S::y, S::z>;
  using Store = cub::BlockStore<T, S::x, S::items, StoreBy, S::y, S::z>;
  __shared__ union {
    typename Load::TempStorage load;
    typename Store::TempStorage store;
  } storage;
  support::poison_storage(storage);
  const int valid = blockIdx.x;
  T* const held = results + std::size_t{blockIdx.x} * 2 * S::size;

  T items[S::items];
  if (valid == S::size) {
    Load(storage.load).Load(values, items);
  } else {
    Load(storage.load).Load(values, items, valid, T{padding});
  }
  for (int i = 0; i < S::items; ++i) held[support::linear_thread() * S::items + i] = items[i];
  __syncthreads();
  if (valid == S::size) {
    Store(storage.store).Store(held + S::size, items);
  } else {
    Store(storage.store).Store(held + S::size, items, valid);
  }
}

template <class T, bool IsStriped>
void check(Kernel<T> kernel, const Tile& tile, std::uint64_t seed) {
  const auto values = test_util::random_values<T>(tile.size(), seed);
  std::vector<T> expected;
  for (std::size_t valid = 0; valid <= tile.size(); ++valid) {
    for (std::size_t i = 0; i < tile.size(); ++i) {
      const std::size_t source = IsStriped ? i % tile.items * tile.threads() + i / tile.items : i;
      expected.push_back(source < valid ? values[source] : padding);
    }
    for (std::size_t i = 0; i < tile.size(); ++i) {
      expected.push_back(i < valid ? values[i] : support::poison<T>());
    }
  }
  test_util::expect_equal("held and stored values, by valid count",
                          launch(kernel, tile.size() + 1, tile.block, values, expected.size()),
                          expected);
}

template <cub::BlockLoadAlgorithm LoadBy, cub::BlockStoreAlgorithm StoreBy>
struct Algorithm {
  template <class T, class S>
  static void add(support::Suite& suite, const std::string& name) {
    add_case(suite, test_util::concat(name, "/u", 8 * sizeof(T)),
             check<T, LoadBy == cub::BLOCK_LOAD_STRIPED>, load_and_store<T, LoadBy, StoreBy, S>,
             S::tile());
  }

  static void add_whole_warps(support::Suite& suite, const std::string& name) {
    add<std::uint8_t, Shape<4, 32>>(suite, name);
    add<std::uint32_t, Shape<1, 96>>(suite, name);
    add<std::uint32_t, Shape<8, 64>>(suite, name);  // CUB pads its storage at this count.
    add<std::uint64_t, Shape<2, 8, 4, 2>>(suite, name);
    add<std::uint16_t, Shape<5, 16, 6>>(suite, name);
  }

  static void add_any_shape(support::Suite& suite, const std::string& name) {
    add_whole_warps(suite, name);
    add<std::uint32_t, Shape<3, 33>>(suite, name);
    add<std::uint16_t, Shape<4, 7, 3>>(suite, name);
  }
};

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks the layouts of cub::BlockLoad and cub::BlockStore.");
  Algorithm<cub::BLOCK_LOAD_DIRECT, cub::BLOCK_STORE_DIRECT>::add_any_shape(suite, "direct");
  Algorithm<cub::BLOCK_LOAD_STRIPED, cub::BLOCK_STORE_STRIPED>::add_any_shape(suite, "striped");
  Algorithm<cub::BLOCK_LOAD_VECTORIZE, cub::BLOCK_STORE_VECTORIZE>::add_any_shape(suite,
                                                                                  "vectorize");
  Algorithm<cub::BLOCK_LOAD_TRANSPOSE, cub::BLOCK_STORE_TRANSPOSE>::add_any_shape(suite,
                                                                                  "transpose");
  Algorithm<cub::BLOCK_LOAD_WARP_TRANSPOSE, cub::BLOCK_STORE_WARP_TRANSPOSE>::add_whole_warps(
      suite, "warp_transpose");
  Algorithm<cub::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED,
            cub::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED>::add_whole_warps(suite, "time_sliced");
  return suite.run(argc, argv);
}
