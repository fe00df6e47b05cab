// The entries that a thread group examines on one level: all of its segment's, or those of listed
// subranges. It reads them in rounds, in which each thread takes a batch of neighbours.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/top_k/tree.cuh"

namespace warpbook::detail::top_k {

// Subranges of 2^shift entries, in ascending order.
struct Subranges {
  const std::int64_t* numbers;  // Null for the whole segment.
  unsigned count;
  int shift;
};

template <class Group, class Iterator, class Order>
class Entries {
  using Key = typename Order::Key;
  using Word = typename Order::Word;
  static constexpr int batch_shift = Group::batch_shift - (sizeof(Key) == 8 ? 1 : 0);

 public:
  static constexpr int size = 1 << batch_shift;

  // An entry outside the segment repeats one inside it, and lacks its bit in `valid`.
  struct Batch {
    Word ordered[size];
    unsigned valid;
    std::int64_t start;
  };

  __device__ __forceinline__ Entries(const Level<Iterator>& level, const Range& range,
                                     const Subranges& subranges, const Order& order)
      : level_(level),
        range_(range),
        subranges_(subranges.numbers),
        subrange_shift_(subranges.shift - batch_shift),
        batches_(subranges_ != nullptr
                     ? subranges.count << subrange_shift_
                     : ((range.end + size - 1) >> batch_shift) - (range.begin >> batch_shift)),
        order_(order) {}

  [[nodiscard]] __device__ unsigned batches() const { return batches_; }

  // Calls use(batch) for each of this thread's batches.
  template <class Use>
  __device__ __forceinline__ void for_each_batch(Use use) const {
#pragma unroll 1
    for (unsigned number = Group::thread(); number < batches_; number += Group::threads()) {
      with_batch(number, use);
    }
  }

  // Does nothing for a batch with no entry of the segment.
  template <class Use>
  __device__ __forceinline__ void with_batch(unsigned number, Use use) const {
    Batch batch{{}, (1U << size) - 1, start_of(number)};
    if (batch.start >= range_.begin && batch.start + size <= range_.end) {
      level_.load_ordered(batch.start, order_, batch.ordered);
    } else {
      if (max(range_.begin, batch.start) >= min(range_.end, batch.start + size)) return;
      const auto from = static_cast<int>(max(range_.begin, batch.start) - batch.start);
      const auto to = static_cast<int>(min(range_.end, batch.start + size) - batch.start);
      batch.valid = (1U << to) - (1U << from);
      level_.load_some_ordered(batch.start, batch.valid, order_,
                               order_.ordered_bits(level_[batch.start + from]), batch.ordered);
    }
    use(batch);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::int64_t start_of(unsigned batch) const {
    if (subranges_ == nullptr) return ((range_.begin >> batch_shift) + batch) << batch_shift;
    const unsigned in_subrange = batch & ((1U << subrange_shift_) - 1);
    return (subranges_[batch >> subrange_shift_] << subrange_shift_ | in_subrange) << batch_shift;
  }

  Level<Iterator> level_;
  Range range_;
  const std::int64_t* subranges_;
  int subrange_shift_;  // In batches.
  unsigned batches_;
  Order order_;
};

}  // namespace warpbook::detail::top_k
