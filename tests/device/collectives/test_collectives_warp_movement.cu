// cub::WarpLoad, WarpStore and WarpExchange, in logical warps of 4 to 32 lanes: which lane gets
// which item, for whole tiles and every partial one.

#include <cub/warp/warp_exchange.cuh>
#include <cub/warp/warp_load.cuh>
#include <cub/warp/warp_store.cuh>
#include <string>

#include "support/block.cuh"
#include "support/trials.h"
#include "support/values.h"

using namespace support;

constexpr int block_threads = 64;
constexpr int padding = 99;

// Warp w takes a tile of its own, of which the first w items are valid, or all if it has no more.
template <int Lanes, int Items>
struct Warp {
  static constexpr int size = Lanes * Items;
  int in_block = threadIdx.x / Lanes;
  int valid = blockIdx.x * (block_threads / Lanes) + in_block;
  int first = valid * size;
  int own = first + threadIdx.x % Lanes * Items;  // Where the lane's items are in a blocked layout.
};

template <class T, int Lanes, int Items, cub::WarpLoadAlgorithm Algorithm>
__global__ void load(const T* values, T* results) {
  using Load = cub::WarpLoad<T, Items, Algorithm, Lanes>;
  __shared__ typename Load::TempStorage storage[block_threads / Lanes];
  poison_storage(storage);
  const Warp<Lanes, Items> warp;
  T items[Items];
  if (warp.valid >= warp.size) {
    Load(storage[warp.in_block]).Load(values + warp.first, items);
  } else {
    Load(storage[warp.in_block]).Load(values + warp.first, items, warp.valid, T{padding});
  }
  for (int i = 0; i < Items; ++i) results[warp.own + i] = items[i];
}

template <class T, int Lanes, int Items, cub::WarpStoreAlgorithm Algorithm>
__global__ void store(const T* values, T* results) {
  using Store = cub::WarpStore<T, Items, Algorithm, Lanes>;
  __shared__ typename Store::TempStorage storage[block_threads / Lanes];
  poison_storage(storage);
  const Warp<Lanes, Items> warp;
  T items[Items];
  for (int i = 0; i < Items; ++i) items[i] = values[warp.own + i];
  if (warp.valid >= warp.size) {
    Store(storage[warp.in_block]).Store(results + warp.first, items);
  } else {
    Store(storage[warp.in_block]).Store(results + warp.first, items, warp.valid);
  }
}

enum class Way : std::uint8_t { load, store, to_striped, to_blocked };

template <class T, int Lanes, int Items, cub::WarpExchangeAlgorithm Algorithm, Way Direction>
__global__ void exchange(const T* values, T* results) {
  using Exchange = cub::WarpExchange<T, Items, Lanes, Algorithm>;
  __shared__ typename Exchange::TempStorage storage[block_threads / Lanes];
  poison_storage(storage);
  const Warp<Lanes, Items> warp;
  T items[Items];
  for (int i = 0; i < Items; ++i) items[i] = values[warp.own + i];
  if constexpr (Direction == Way::to_striped) {
    Exchange(storage[warp.in_block]).BlockedToStriped(items, items);
  } else {
    Exchange(storage[warp.in_block]).StripedToBlocked(items, items);
  }
  for (int i = 0; i < Items; ++i) results[warp.own + i] = items[i];
}

template <class T>
void add(Trials& all, const std::string& name, void (*kernel)(const T*, T*), int lanes, int items,
         Way way, bool is_striped) {
  const int size = lanes * items;
  const int blocks = size / (block_threads / lanes) + 1;
  const int count = blocks * block_threads * items;
  all.add_case(name, {Setup::flat(count)}, [=](Trial& trial) {
    const auto values = any_values<T>(trial);
    T* const results = trial.output<T>(count);
    kernel<<<blocks, block_threads>>>(trial.input(values), results);
    auto expected = trial.before(results);
    for (int held = 0; held < count; ++held) {  // By lane, and then by item.
      const int valid = held / size;
      const int place = is_striped ? held % items * lanes + held % size / items : held % size;
      const int stored = valid * size + place;
      if (way == Way::load) expected[held] = place < valid ? values[stored] : T{padding};
      if (way == Way::store && place < valid) expected[stored] = values[held];
      if (way == Way::to_striped) expected[held] = values[stored];
      if (way == Way::to_blocked) expected[stored] = values[held];
    }
    trial.expect("items", results, expected);
  });
}

template <class T, int Lanes, int Items, cub::WarpLoadAlgorithm Load, cub::WarpStoreAlgorithm Store>
void add_load_and_store(Trials& all, const std::string& name) {
  constexpr bool is_striped = Load == cub::WARP_LOAD_STRIPED;
  add(all, "load/" + name, load<T, Lanes, Items, Load>, Lanes, Items, Way::load, is_striped);
  add(all, "store/" + name, store<T, Lanes, Items, Store>, Lanes, Items, Way::store, is_striped);
}

template <class T, int Lanes, int Items, cub::WarpExchangeAlgorithm Algorithm>
void add_exchanges(Trials& all, const std::string& name) {
  add(all, "to_striped/" + name, exchange<T, Lanes, Items, Algorithm, Way::to_striped>, Lanes,
      Items, Way::to_striped, true);
  add(all, "to_blocked/" + name, exchange<T, Lanes, Items, Algorithm, Way::to_blocked>, Lanes,
      Items, Way::to_blocked, true);
}

int main(int argc, char** argv) {
  using namespace cub;
  using std::int8_t;
  Trials all("Checks cub::WarpLoad, WarpStore and WarpExchange, item by item.");
  add_load_and_store<double, 4, 3, WARP_LOAD_DIRECT, WARP_STORE_DIRECT>(all, "direct/f64/4x3");
  add_load_and_store<int, 16, 5, WARP_LOAD_STRIPED, WARP_STORE_STRIPED>(all, "striped/i32/16x5");
  add_load_and_store<int8_t, 32, 4, WARP_LOAD_VECTORIZE, WARP_STORE_VECTORIZE>(all,
                                                                               "vector/i8/32x4");
  add_load_and_store<float, 8, 8, WARP_LOAD_TRANSPOSE, WARP_STORE_TRANSPOSE>(all,
                                                                             "transpose/f32/8x8");
  add_load_and_store<int8_t, 32, 3, WARP_LOAD_TRANSPOSE, WARP_STORE_TRANSPOSE>(all,
                                                                               "transpose/i8/32x3");
  add_exchanges<double, 16, 3, WARP_EXCHANGE_SMEM>(all, "shared/f64/16x3");
  add_exchanges<int, 4, 4, WARP_EXCHANGE_SHUFFLE>(all, "shuffle/i32/4x4");
  return all.run(argc, argv);
}
