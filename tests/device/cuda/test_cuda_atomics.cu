// cuda::atomic_ref at each width, with every thread of a grid at work on seven neighbouring cells.
// A narrow cell shares its word with others, so an update that clobbers a neighbour shows.

#include <algorithm>
#include <cuda/atomic>

#include "device/cuda/kernels.cuh"
#include "support/operators.h"

using namespace cuda_test;

constexpr int cells = 7;
constexpr int block_threads = 256;

enum class Update : std::uint8_t { add, subtract, least, greatest, flip, add_by_swap, exchange };

// Thread i updates cell i % 7, and keeps what it found there.
template <class T>
__global__ void update(Update kind, const T* values, int count, T* data, T* found) {
  const int i = global_thread();
  if (i >= count) return;
  const cuda::atomic_ref<T, cuda::thread_scope_device> cell(data[i % cells]);
  constexpr auto relaxed = cuda::memory_order_relaxed;
  const T value = values[i];
  T old{};
  if (kind == Update::add) old = cell.fetch_add(value, relaxed);
  if (kind == Update::subtract) old = cell.fetch_sub(value);
  if (kind == Update::exchange) old = cell.exchange(value, cuda::memory_order_acq_rel);
  if constexpr (std::is_integral_v<T>) {
    if (kind == Update::least) old = cell.fetch_min(value, relaxed);
    if (kind == Update::greatest) old = cell.fetch_max(value, relaxed);
    if (kind == Update::flip) old = cell.fetch_xor(value, relaxed);
  }
  if (kind == Update::add_by_swap) {
    old = cell.load(relaxed);
    while (!cell.compare_exchange_weak(old, static_cast<T>(old + value), relaxed)) {
    }
  }
  found[i] = old;
}

template <class T>
T updated(Update kind, T old, T value) {
  if (kind == Update::exchange) return value;
  if (kind == Update::least) return std::min(old, value);
  if (kind == Update::greatest) return std::max(old, value);
  if constexpr (std::is_integral_v<T>) {
    const std::make_unsigned_t<T> a = old;  // Which may wrap around.
    const std::make_unsigned_t<T> b = value;
    return static_cast<T>(kind == Update::flip ? a ^ b : kind == Update::subtract ? a - b : a + b);
  } else {
    return kind == Update::subtract ? old - value : old + value;
  }
}

// If the updates came one after another, each found what one other left. So the values found, with
// the last one, are the values left, with the first one.
template <class T>
Check contended(Update kind) {
  return [=](Trial& trial) {
    const auto values = is_float<T> ? exact_terms<T>(trial) : any_values<T>(trial);
    const std::vector<T> firsts{1, 2, 3, 4, 5, 6, 7};
    T* const data = trial.in_place(firsts);
    T* const found = trial.output<T>(trial.count);
    update<<<trial.count / block_threads + 1, block_threads>>>(kind, trial.input(values),
                                                               trial.count, data, found);
    const auto olds = trial.after(found);
    const auto lasts = trial.after(data);
    for (int cell = 0; cell < cells; ++cell) {
      std::vector<T> seen{lasts[cell]};
      std::vector<T> left{firsts[cell]};
      T total = firsts[cell];
      for (int i = cell; i < trial.count; i += cells) {
        seen.push_back(olds[i]);
        left.push_back(updated(kind, olds[i], values[i]));
        total = updated(kind, total, values[i]);
      }
      std::sort(seen.begin(), seen.end());
      std::sort(left.begin(), left.end());
      expect_same("values found in a cell", seen, left);
      if (kind != Update::exchange) expect_same<T>("the cell's last value", {lasts[cell]}, {total});
    }
  };
}

template <class T>
void add_type(Trials& all, const std::string& type, bool is_offered = true) {
  constexpr const char* names[] = {"fetch_add", "fetch_sub",        "fetch_min", "fetch_max",
                                   "fetch_xor", "compare_exchange", "exchange"};
  for (int k = 0; k < 7; ++k) {
    const auto kind = static_cast<Update>(k);
    if (is_float<T> && kind >= Update::least && kind <= Update::flip) continue;
    all.add_case(type + '/' + names[k], at_each_alignment({3001}),
                 is_offered ? contended<T>(kind) : needs("CCCL 2.8"));
  }
}

int main(int argc, char** argv) {
  Trials all("Checks cuda::atomic_ref of each width under contention.");
#if CCCL_VERSION >= 2008000
  add_type<std::int8_t>(all, "i8");
  add_type<std::uint16_t>(all, "u16");
#else
  add_type<int>(all, "i8", false);
  add_type<int>(all, "u16", false);
#endif
  add_type<int>(all, "i32");
  add_type<std::uint64_t>(all, "u64");
  add_type<float>(all, "f32");
  add_type<double>(all, "f64");
  return all.run(argc, argv);
}
