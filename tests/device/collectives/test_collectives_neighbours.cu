// cub::BlockShuffle and cub::BlockAdjacentDifference: each item meets the right neighbour, within a
// tile and across its ends.

#include <cub/block/block_adjacent_difference.cuh>
#include <cub/block/block_shuffle.cuh>
#include <string>

#include "support/block.cuh"
#include "support/trials.h"

using namespace support;

enum class Call : std::uint8_t {
  up,
  down,
  offset,
  rotate,
  left,
  left_across,
  left_partial,
  right,
  right_across,
  right_partial
};
constexpr const char* names[] = {"Up",
                                 "Down",
                                 "Offset",
                                 "Rotate",
                                 "SubtractLeft",
                                 "SubtractLeft/across",
                                 "SubtractLeftPartialTile",
                                 "SubtractRight",
                                 "SubtractRight/across",
                                 "SubtractRightPartialTile"};

struct Subtract {
  HOST_DEVICE unsigned operator()(unsigned item, unsigned neighbour) const {
    return item - 3 * neighbour;
  }
};

// Block b takes the tile after the first value. b is its distance, or one less than its valid
// count.
template <int Items, int X, int Y>
__global__ void meet_neighbours(Call call, const unsigned* values, unsigned* results) {
  using Shuffle = cub::BlockShuffle<unsigned, X, Y>;
  using Difference = cub::BlockAdjacentDifference<unsigned, X, Y>;
  __shared__ typename Shuffle::TempStorage shuffle_storage;
  __shared__ typename Difference::TempStorage storage;
  poison_storage(shuffle_storage);
  poison_storage(storage);
  constexpr int threads = X * Y;
  const int first = linear_thread() * Items;
  const int b = blockIdx.x;
  unsigned in[Items];
  unsigned out[Items];
  for (int i = 0; i < Items; ++i) in[i] = out[i] = values[1 + first + i];

  Shuffle shuffle(shuffle_storage);
  Difference difference(storage);
  const Subtract op;
  if (call == Call::up) shuffle.Up(in, out);
  if (call == Call::down) shuffle.Down(in, out);
  if (call == Call::offset) shuffle.Offset(in[0], out[0], b - threads / 2);
  if (call == Call::rotate) shuffle.Rotate(in[0], out[0], b % threads);
  if (call == Call::left) difference.SubtractLeft(in, out, op);
  if (call == Call::left_across) difference.SubtractLeft(in, out, op, values[0]);
  if (call == Call::left_partial) difference.SubtractLeftPartialTile(in, out, op, b + 1);
  if (call == Call::right) difference.SubtractRight(in, out, op);
  if (call == Call::right_across) {
    difference.SubtractRight(in, out, op, values[1 + threads * Items]);
  }
  if (call == Call::right_partial) difference.SubtractRightPartialTile(in, out, op, b + 1);
  for (int i = 0; i < Items; ++i) results[b * threads * Items + first + i] = out[i];
}

// An item with no neighbour stays as it is.
unsigned expected_at(Call call, const unsigned* tile, int threads, int items, int b, int i) {
  const int size = threads * items;
  const auto within = [&](int other, int limit) {
    return other >= 0 && other < limit && i < limit;
  };
  if (call == Call::up || call == Call::down) {
    const int other = call == Call::up ? i - 1 : i + 1;
    return tile[within(other, size) ? other : i];
  }
  if (call == Call::offset || call == Call::rotate) {
    const int other = call == Call::offset ? i + (b - threads / 2) * items : (i + b * items) % size;
    return tile[i % items == 0 && within(other, size) ? other : i];
  }
  const int other = call < Call::right ? i - 1 : i + 1;
  const bool is_across = call == Call::left_across || call == Call::right_across;
  const bool is_partial = call == Call::left_partial || call == Call::right_partial;
  return is_across || within(other, is_partial ? b + 1 : size) ? Subtract{}(tile[i], tile[other])
                                                               : tile[i];
}

template <int Items, int X, int Y = 1>
void add_shape(Trials& all, const std::string& shape) {
  constexpr int size = X * Y * Items;
  for (std::size_t c = 0; c < std::size(names); ++c) {
    const auto call = static_cast<Call>(c);
    all.add_case(names[c] + ('/' + shape), {Setup::flat(size + 2)}, [=](Trial& trial) {
      std::vector<unsigned> values(trial.count);  // None is 0, which would subtract nothing.
      for (unsigned& value : values) value = trial.random_bits() | 1U;
      auto* const results = trial.output<unsigned>(std::size_t{size} * size);
      meet_neighbours<Items, X, Y><<<size, dim3(X, Y)>>>(call, trial.input(values), results);
      std::vector<unsigned> expected;
      for (int b = 0; b < size; ++b) {
        for (int i = 0; i < size; ++i) {
          expected.push_back(expected_at(call, &values[1], X * Y, Items, b, i));
        }
      }
      trial.expect("items, by block", results, expected);
    });
  }
}

int main(int argc, char** argv) {
  Trials all("Checks cub::BlockShuffle and cub::BlockAdjacentDifference, item by item.");
  add_shape<4, 1>(all, "1x1/items=4");
  add_shape<3, 33>(all, "33x1/items=3");
  add_shape<1, 16, 8>(all, "16x8/items=1");
  return all.run(argc, argv);
}
