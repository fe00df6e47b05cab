// The entries that a team examines on one level: all of its segment's, or those of listed groups.
// It reads them in rounds, in which each thread takes a run of neighbours.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/pack.cuh"
#include "warpbook/device/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

template <class Key>
inline constexpr int run_shift = sizeof(Key) == 8 ? 2 : 3;
template <class Key>
inline constexpr int run_size = 1 << run_shift<Key>;

// Groups of 2^shift entries, in ascending order.
struct Groups {
  const std::int64_t* numbers;  // Null for the whole segment.
  unsigned count;
  int shift;
};

template <class Team, class Iterator, class Order>
class Entries {
  using Key = typename Order::Key;
  using Word = typename Order::Word;

 public:
  static constexpr int size = run_size<Key>;

  // A field outside the segment repeats one inside it, and lacks its bit in `valid`.
  struct Run {
    Word fields[size];
    unsigned valid;
  };

  __device__ __forceinline__ Entries(const Level<Iterator>& level, const Range& range,
                                     const Groups& groups, const Order& order)
      : level_(level),
        range_(range),
        groups_(groups.numbers),
        group_shift_(groups.shift - run_shift<Key>),
        runs_(groups_ != nullptr
                  ? groups.count << group_shift_
                  : ((range.end + size - 1) >> run_shift<Key>)-(range.begin >> run_shift<Key>)),
        order_(order) {
    const Loaded loaded = load(Team::thread());
#ifndef NO_PREFETCH
    prefetch_later_rounds();
#endif
    first_ = unpack(loaded);
  }

  [[nodiscard]] __device__ unsigned runs() const { return runs_; }

  [[nodiscard]] __device__ __forceinline__ std::int64_t start_of(unsigned run) const {
    if (groups_ == nullptr) return ((range_.begin >> run_shift<Key>)+run) << run_shift<Key>;
    const unsigned in_group = run & ((1U << group_shift_) - 1);
    return ((groups_[run >> group_shift_] << group_shift_) + in_group) << run_shift<Key>;
  }

  // The whole team calls use(run, number) once a round, until that returns false. The first round
  // stays in registers, so a short row is read only once.
  template <class Use>
  __device__ __forceinline__ void for_each_round(Use use) const {
    Run run = first_;
#pragma unroll 1
    for (unsigned next = Team::threads();; next += Team::threads()) {
      Loaded loaded{};
      if (next < runs_) loaded = load(next + Team::thread());
      if (!use(run, next - Team::threads() + Team::thread()) || next >= runs_) return;
      run = unpack(loaded);
    }
  }

 private:
  static constexpr int parts = size * sizeof(Key) > pack_bytes ? 2 : 1;

  struct Loaded {
    PackBits<size / parts * sizeof(Key)> bits[parts];
    unsigned valid;
  };

  [[nodiscard]] __device__ __forceinline__ Loaded load(unsigned run) const {
    Loaded loaded{};
    if (run >= runs_) return loaded;
    const std::int64_t start = start_of(run);
    if (start >= range_.begin && start + size <= range_.end) {
#pragma unroll
      for (int i = 0; i < parts; ++i) {
        loaded.bits[i] = level_.template load<size / parts>(start + std::int64_t{i} * size / parts);
      }
      loaded.valid = (1U << size) - 1;
    } else if (start < range_.end && start + size > range_.begin) {
      const auto from = static_cast<int>(max(range_.begin, start) - start);
      const auto to = static_cast<int>(min(range_.end, start + size) - start);
      Key keys[size];
#pragma unroll
      for (int i = 0; i < size; ++i) keys[i] = level_[start + min(max(i, from), to - 1)];
      memcpy(loaded.bits, keys, sizeof(keys));
      loaded.valid = (1U << to) - (1U << from);
    }
    return loaded;
  }

  [[nodiscard]] __device__ __forceinline__ Run unpack(const Loaded& loaded) const {
    Key keys[size];
    memcpy(keys, loaded.bits, sizeof(keys));
    Run run{{}, loaded.valid};
#pragma unroll
    for (int i = 0; i < size; ++i) run.fields[i] = order_.field(keys[i]);
    return run;
  }

  // Each round waits for one load a thread, which is much shorter from L2 than from memory.
  __device__ __forceinline__ void prefetch_later_rounds() const {
    if (level_.stored == nullptr) return;
#pragma unroll 1
    for (unsigned run = Team::threads() + Team::thread(); run < runs_; run += Team::threads()) {
      const std::int64_t start = start_of(run);
      if (start < range_.begin || start >= range_.end) continue;
      asm volatile(
          "prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(level_.stored + start)));
    }
  }

  Level<Iterator> level_;
  Range range_;
  const std::int64_t* groups_;
  int group_shift_;  // In runs.
  unsigned runs_;
  Order order_;
  Run first_;
};

}  // namespace warpbook::detail::top_k
