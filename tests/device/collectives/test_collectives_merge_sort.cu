// cub::BlockMergeSort gives the stable order by a comparator under which many keys tie: for a whole
// tile and every partial one, with values and without.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_merge_sort.cuh>
#include <numeric>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"

namespace {

using namespace collectives_test;

// Keys that tie still differ, so an unstable order shows.
struct MoreHundreds {
  __host__ __device__ bool operator()(int a, int b) const { return a / 100 > b / 100; }
};
constexpr int after_every_key = -100;

// Block b sorts the first b + 1 keys, and writes a tile of them, or else of their indices.
template <bool HasValues, class S>
__global__ void sort_prefixes(const int* keys, int* results) {
  using Value = cuda::std::conditional_t<HasValues, int, cub::NullType>;
  using Block = cub::BlockMergeSort<int, S::x, S::items, Value, S::y, S::z>;
  __shared__ typename Block::TempStorage storage;
  support::poison_storage(storage);
  const int first = support::linear_thread() * S::items;
  const int valid = blockIdx.x + 1;

  int items[S::items];
  int indices[S::items];
  for (int i = 0; i < S::items; ++i) {
    items[i] = keys[first + i];
    indices[i] = first + i;
  }
  const auto sort = [&](auto&... arrays) {
    if (valid == S::size) {
      Block(storage).StableSort(arrays..., MoreHundreds{});
    } else {
      Block(storage).StableSort(arrays..., MoreHundreds{}, valid, int{after_every_key});
    }
  };
  if constexpr (HasValues) {
    sort(items, indices);
  } else {
    sort(items);
  }
  for (int i = 0; i < S::items && first + i < valid; ++i) {
    results[blockIdx.x * S::size + first + i] = HasValues ? indices[i] : items[i];
  }
}

template <bool HasValues>
void check(Kernel<int> kernel, const Tile& tile, std::uint64_t seed) {
  const auto keys = test_util::random_positive_integers<int>(tile.size(), 999, seed);
  std::vector<int> expected;
  for (std::size_t valid = 1; valid <= tile.size(); ++valid) {
    std::vector<int> order(valid);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return MoreHundreds{}(keys[a], keys[b]); });
    for (const int index : order) expected.push_back(HasValues ? index : keys[index]);
    expected.resize(valid * tile.size(), support::poison<int>());
  }
  test_util::expect_equal("sorted tiles, by valid count",
                          launch(kernel, tile.size(), tile.block, keys, expected.size()), expected);
}

template <class... Shapes>
void add_shapes(support::Suite& suite) {
  (add_case(suite, "keys", check<false>, sort_prefixes<false, Shapes>, Shapes::tile()), ...);
  (add_case(suite, "pairs", check<true>, sort_prefixes<true, Shapes>, Shapes::tile()), ...);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::BlockMergeSort against a stable sort on the host.");
  add_shapes<Shape<5, 1>, Shape<7, 2>, Shape<3, 32>, Shape<2, 8, 4, 2>, Shape<1, 512>>(suite);
  return suite.run(argc, argv);
}
