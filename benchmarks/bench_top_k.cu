// Measures warpbook's top-k beside the fastest peer that takes each shape, even one that leaves its
// results unsorted. The counters add our unsorted form, and the fastest peer that sorts.

#include <cuda_bf16.h>

#include <cstddef>
#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "benchmark_program.cuh"
#include "cub_call.cuh"
#include "device_arrays.cuh"
#include "test_util.h"
#include "top_k_peers.cuh"
#include "warpbook/device/top_k.cuh"

using bench::TopKShape;
using test_util::DeviceBuffer;

enum class Pattern : char { random, ascending, descending, equal, masked };

struct Keys {
  Pattern pattern;
  int length;
  std::uint64_t seed;

  __device__ float operator()(std::uint64_t index) const {
    const auto normal = static_cast<float>(bench::Normal{seed}(index));
    const int column = index % length;
    switch (pattern) {
      case Pattern::ascending:
        return step(column);
      case Pattern::descending:
        return step(length - 1 - column);
      case Pattern::equal:
        return 1;
      case Pattern::masked:
        return test_util::random_word(~seed, index) % 100 == 0 ? normal : -INFINITY;
      default:
        return normal;
    }
  }

  // Each is the next float up, so that even the longest row has no ties.
  __device__ static float step(int number) { return __int_as_float(0x30000000 + number); }
};

struct Multiples {
  int of;

  __device__ std::uint64_t operator()(std::uint64_t index) const { return index * of; }
};

struct Columns {
  int length;

  __device__ std::uint64_t operator()(std::uint64_t index) const { return index % length; }
};

template <class T>
struct FirstColumns {
  const T* rows;
  TopKShape shape;

  __device__ T operator()(std::uint64_t slot) const {
    return rows[slot / shape.k * shape.length + slot % shape.k];
  }
};

// Whether a slot of the unsorted form holds the key of its index, follows its neighbour's index,
// and is no worse than the sorted form's last. Then the two forms have the same keys.
template <class Key>
struct IsAmongBest {
  const Key* keys;
  const Key* top;
  const int* indices;
  const int* order;
  TopKShape shape;

  __device__ bool operator()(std::uint64_t slot) const {
    const std::uint64_t first = slot / shape.k * shape.length;
    const int index = indices[slot];
    const int last = order[first + shape.k - 1];
    const Key key = keys[first + index];
    return top[slot] == key && (slot % shape.k == 0 || indices[slot - 1] < index) &&
           (key > keys[first + last] || (key == keys[first + last] && index <= last));
  }
};

template <class Key>
void race_top_k(benchmark::State& state, bench::Race& race, const TopKShape& shape, Pattern pattern,
                std::uint64_t seed) {
  const int count = shape.rows * shape.length;
  const int slots = shape.rows * shape.k;
  if (!bench::fits_in_memory(state, 6 * test_util::bytes_of<Key>(count) + 16.0 * count)) return;
  const auto keys = bench::make_array<Key>(count, Keys{pattern, shape.length, seed});
  const DeviceBuffer<Key> top(slots);
  const DeviceBuffer<int> indices(slots);
  const warpbook::EqualRows rows(shape.rows, shape.length);
  const DeviceBuffer<std::byte> scratch(
      warpbook::segmented_top_k_scratch_bytes<Key>(rows, shape.k));
  const auto ours = [&] {
    WARPBOOK_CHECK(warpbook::segmented_top_k(keys.data(), rows, shape.k, top.data(), indices.data(),
                                             nullptr, warpbook::TopK::largest, scratch.data(),
                                             scratch.bytes(), race.stream()));
  };
  ours();

  // A stable sort of the rows checks the result, and is the peer where CUB has no other.
  const auto columns = bench::make_array<int>(count, Columns{shape.length});
  const auto offsets = bench::make_array<int>(shape.rows + 1, Multiples{shape.length});
  const DeviceBuffer<Key> sorted(count);
  const DeviceBuffer<int> order(count);
  bench::CubCall sort([&](void* memory, std::size_t& bytes) {
    if (shape.rows == 1) {
      return cub::DeviceRadixSort::SortPairsDescending(memory, bytes, keys.data(), sorted.data(),
                                                       columns.data(), order.data(), count, 0,
                                                       8 * sizeof(Key), race.stream());
    }
    return cub::DeviceSegmentedRadixSort::SortPairsDescending(
        memory, bytes, keys.data(), sorted.data(), columns.data(), order.data(), count, shape.rows,
        offsets.data(), offsets.data() + 1, 0, 8 * sizeof(Key), race.stream());
  });
  sort();
  WARPBOOK_CHECK(cudaStreamSynchronize(race.stream()));
  bench::expect_same("keys", top,
                     bench::make_array<Key>(slots, FirstColumns<Key>{sorted.data(), shape}));
  bench::expect_same("indices", indices,
                     bench::make_array<int>(slots, FirstColumns<int>{order.data(), shape}));

  const auto unsorted = [&] {
    WARPBOOK_CHECK(warpbook::segmented_top_k_unsorted(
        keys.data(), rows, shape.k, top.data(), indices.data(), nullptr, warpbook::TopK::largest,
        scratch.data(), scratch.bytes(), race.stream()));
  };
  state.counters["unsorted_us"] = race.median_time(unsorted, keys.bytes());
  const IsAmongBest<Key> is_among_best{keys.data(), top.data(), indices.data(), order.data(),
                                       shape};
  bench::expect_same("unsorted slots", bench::make_array<char>(slots, is_among_best),
                     DeviceBuffer<char>(std::vector<char>(slots, 1)));

  bench::TopKPeers<Key> others{keys.data(), shape, sorted.data(), order.data(), race.stream()};
  others.add_for_any_length();
  others.template add_batched_if_exactly<8, 64, 256, 1024, 4096, 8192>();
  std::vector<bench::Race::Work> peers{std::ref(sort)};
  std::vector<bench::Race::Work> sorting_peers = peers;
  for (const bench::TopKPeer& peer : others.all) {
    peers.emplace_back([call = std::make_shared<bench::CubCall>(peer.call)] { (*call)(); });
    if (peer.sorts) sorting_peers.push_back(peers.back());
  }
  state.counters["sorting_peer_us"] =
      race.median_time(race.fastest_of(sorting_peers), keys.bytes());
  race.run(state, keys.bytes(), ours, race.fastest_of(peers));
}

int main(int argc, char** argv) {
  std::vector<bench::Case> cases;
  const auto add = [&](const std::string& kind, const TopKShape& shape, Pattern pattern, auto run) {
    cases.push_back(
        {test_util::concat("top_k/", kind, "_k", shape.k, '/', shape.rows, 'x', shape.length),
         [=](benchmark::State& state, bench::Race& race, std::uint64_t seed) {
           run(state, race, shape, pattern, seed);
         }});
  };
  const TopKShape main_shapes[] = {{1, 1 << 28, 2048}, {1, 1 << 24, 50},   {1, 128256, 50},
                                   {64, 128256, 50},   {64, 131072, 2048}, {1024, 65536, 100},
                                   {16384, 4096, 32},  {262144, 256, 8}};
  for (const TopKShape& shape : main_shapes) {
    add("f32", shape, Pattern::random, race_top_k<float>);
    add("bf16", shape, Pattern::random, race_top_k<__nv_bfloat16>);
    add("f32_ascending", shape, Pattern::ascending, race_top_k<float>);
    add("f32_descending", shape, Pattern::descending, race_top_k<float>);
    add("f32_equal", shape, Pattern::equal, race_top_k<float>);
    add("f32_masked", shape, Pattern::masked, race_top_k<float>);
  }
  const TopKShape other_shapes[] = {{1, 1024, 10},        {1, 32000, 40},       {1, 1 << 20, 1000},
                                    {8, 151936, 1},       {4096, 8192, 2048},   {65536, 1024, 64},
                                    {1 << 20, 64, 6},     {1 << 22, 8, 2},      {1, 131072, 2048},
                                    {1, 151936, 2049},    {16, 1 << 20, 8192},  {1, 5000000, 20000},
                                    {256, 128256, 50},    {64, 131072, 4096},   {1, 1 << 24, 10000},
                                    {1, 1 << 26, 131073}, {1, 1 << 24, 1 << 22}};
  for (const TopKShape& shape : other_shapes) add("f32", shape, Pattern::random, race_top_k<float>);
  return bench::run_cases(argc, argv, "Measures warpbook's top-k beside its peers.", cases);
}
