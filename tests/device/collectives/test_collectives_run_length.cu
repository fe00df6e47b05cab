// cub::BlockDiscontinuity flags where runs start and end, and cub::BlockRunLengthDecode expands
// them, in odd and multi-dimensional blocks.

#include <cstddef>
#include <cstdint>
#include <cub/block/block_discontinuity.cuh>
#include <cub/block/block_run_length_decode.cuh>
#include <vector>

#include "device/collectives/launch.cuh"
#include "support/block.cuh"

namespace {

using namespace collectives_test;

constexpr int flagged_tiles = 16;

// Each value gets four flags: head and tail within its tile alone, and then with the neighbouring
// tiles' values. The operator is not symmetric, so it shows arguments in the wrong order.
template <class S>
__global__ void flag_rises(const int* values, int* flags) {
  using Block = cub::BlockDiscontinuity<int, S::x, S::y, S::z>;
  __shared__ typename Block::TempStorage storage;
  support::poison_storage(storage);
  const auto rises = [](int before, int after) { return before < after; };
  const int tile_first = blockIdx.x * S::size;
  const int first = tile_first + support::linear_thread() * S::items;

  int items[S::items];
  for (int i = 0; i < S::items; ++i) items[i] = values[1 + first + i];
  int found[4][S::items];
  Block(storage).FlagHeadsAndTails(found[0], found[1], items, rises);
  __syncthreads();
  Block(storage).FlagHeads(found[2], items, rises, values[tile_first]);
  __syncthreads();
  Block(storage).FlagTails(found[3], items, rises, values[1 + tile_first + S::size]);
  for (int i = 0; i < 4 * S::items; ++i) flags[4 * first + i] = found[i % 4][i / 4];
}

void check_flags(Kernel<int> kernel, const Tile& tile, std::uint64_t seed) {
  const auto values =
      test_util::random_positive_integers<int>(flagged_tiles * tile.size() + 2, 3, seed);
  std::vector<int> expected;
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    const bool head = values[i - 1] < values[i];
    const bool tail = values[i] < values[i + 1];
    expected.insert(expected.end(),
                    {head || (i - 1) % tile.size() == 0, tail || i % tile.size() == 0, head, tail});
  }
  test_util::expect_equal(
      "flags", launch(kernel, flagged_tiles, tile.block, values, expected.size()), expected);
}

// Run r has the value r. Each decoded value is followed by its place in its run.
template <class S, int DecodedItems>
__global__ void decode_runs(const int* lengths, int* results) {
  using Block = cub::BlockRunLengthDecode<int, S::x, S::items, DecodedItems, unsigned, S::y, S::z>;
  __shared__ typename Block::TempStorage storage;
  support::poison_storage(storage);
  const int thread = support::linear_thread();

  int run_values[S::items];
  int run_lengths[S::items];
  for (int i = 0; i < S::items; ++i) {
    run_values[i] = thread * S::items + i;
    run_lengths[i] = lengths[run_values[i]];
  }
  int total = 0;
  Block decoder(storage, run_values, run_lengths, total);
  for (int first = 0; first < total; first += S::threads * DecodedItems) {
    int items[DecodedItems];
    int places[DecodedItems];
    decoder.RunLengthDecode(items, places, first);
    for (int i = 0, at = first + thread * DecodedItems; i < DecodedItems && at < total; ++i, ++at) {
      results[std::size_t{2} * at] = items[i];
      results[std::size_t{2} * at + 1] = places[i];
    }
  }
}

// The runs past a partial tile have length 0.
void check_decoding(Kernel<int> kernel, const Tile& tile, std::uint64_t seed) {
  for (const std::size_t runs : {std::size_t{1}, tile.size() / 2 + 1, tile.size()}) {
    for (const int longest : {1, 3, 200}) {
      auto lengths = test_util::random_positive_integers<int>(runs, longest, seed);
      lengths.resize(tile.size());
      std::vector<int> expected;
      for (int run = 0; run < static_cast<int>(runs); ++run) {
        for (int place = 0; place < lengths[run]; ++place) {
          expected.insert(expected.end(), {run, place});
        }
      }
      test_util::expect_equal(
          test_util::concat("values and places of ", runs, " runs of up to ", longest),
          launch(kernel, 1, tile.block, lengths, expected.size()), expected);
    }
  }
}

template <class... Shapes>
void add_shapes(support::Suite& suite) {
  (add_case(suite, "flags", check_flags, flag_rises<Shapes>, Shapes::tile()), ...);
  (add_case(suite, "decode/by_1", check_decoding, decode_runs<Shapes, 1>, Shapes::tile()), ...);
  (add_case(suite, "decode/by_5", check_decoding, decode_runs<Shapes, 5>, Shapes::tile()), ...);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks cub::BlockDiscontinuity and cub::BlockRunLengthDecode.");
  add_shapes<Shape<1, 1>, Shape<4, 7>, Shape<3, 33>, Shape<2, 128>, Shape<1, 3, 5, 7>>(suite);
  return suite.run(argc, argv);
}
