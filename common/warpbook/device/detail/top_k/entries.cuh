// The entries that a team examines on one level: all of its segment's, or those of listed groups.
// It reads them in rounds, in which each thread takes a run of neighbours.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/pack.cuh"
#include "warpbook/device/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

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
  static constexpr int run_shift = Team::run_shift - (sizeof(Key) == 8 ? 1 : 0);

 public:
  static constexpr int size = 1 << run_shift;

  // A field outside the segment repeats one inside it, and lacks its bit in `valid`.
  struct Run {
    Word fields[size];
    unsigned valid;
    std::int64_t start;
  };

  __device__ __forceinline__ Entries(const Level<Iterator>& level, const Range& range,
                                     const Groups& groups, const Order& order)
      : level_(level),
        range_(range),
        groups_(groups.numbers),
        group_shift_(groups.shift - run_shift),
        runs_(groups_ != nullptr
                  ? groups.count << group_shift_
                  : ((range.end + size - 1) >> run_shift) - (range.begin >> run_shift)),
        order_(order) {}

  [[nodiscard]] __device__ unsigned runs() const { return runs_; }

  // Calls use(run) for each of this thread's runs.
  template <class Use>
  __device__ __forceinline__ void for_each_run(Use use) const {
#pragma unroll 1
    for (unsigned number = Team::thread(); number < runs_; number += Team::threads()) {
      with_run(number, use);
    }
  }

  // Does nothing for a run with no entry of the segment.
  template <class Use>
  __device__ __forceinline__ void with_run(unsigned number, Use use) const {
    Run run{{}, (1U << size) - 1, start_of(number)};
    if (run.start >= range_.begin && run.start + size <= range_.end) {
      level_.load_fields(run.start, order_, run.fields);
    } else {
      if (max(range_.begin, run.start) >= min(range_.end, run.start + size)) return;
      const auto from = static_cast<int>(max(range_.begin, run.start) - run.start);
      const auto to = static_cast<int>(min(range_.end, run.start + size) - run.start);
      run.valid = (1U << to) - (1U << from);
      level_.load_some_fields(run.start, run.valid, order_, order_.field(level_[run.start + from]),
                              run.fields);
    }
    use(run);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::int64_t start_of(unsigned run) const {
    if (groups_ == nullptr) return ((range_.begin >> run_shift) + run) << run_shift;
    const unsigned in_group = run & ((1U << group_shift_) - 1);
    return (groups_[run >> group_shift_] << group_shift_ | in_group) << run_shift;
  }

  Level<Iterator> level_;
  Range range_;
  const std::int64_t* groups_;
  int group_shift_;  // In runs.
  unsigned runs_;
  Order order_;
};

}  // namespace warpbook::detail::top_k
