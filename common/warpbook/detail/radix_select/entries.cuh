// The keys that a thread group examines, which are called entries: all of a range, those of listed
// subranges, or some in registers. Each thread takes a batch of neighbours at a time.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/core/pack.cuh"
#include "warpbook/detail/radix_select/key_array.cuh"

namespace warpbook::detail::radix_select {

// bits = 2 * bits + (a > b), in two instructions: adding the inverse of b to a greater a carries.
__device__ __forceinline__ void append_if_greater(unsigned& bits, std::uint32_t a,
                                                  std::uint32_t b) {
  asm("{ .reg .u32 unused;\n"
      "  add.cc.u32 unused, %1, %2;\n"
      "  addc.u32 %0, %0, %0; }"
      : "+r"(bits)
      : "r"(a), "r"(~b));
}

__device__ __forceinline__ void append_if_greater(unsigned& bits, std::uint64_t a,
                                                  std::uint64_t b) {
  bits = 2 * bits + (a > b ? 1 : 0);
}

// Subranges of 2^shift entries, in ascending order.
struct Subranges {
  const std::int64_t* numbers;  // Null for the whole segment.
  unsigned count;
  int shift;
};

// A slot outside the range repeats an entry inside it, and lacks its bit in `valid`.
template <class Word, int Size>
struct Batch {
  Word ordered[Size];
  unsigned valid;
  std::int64_t start;

  // A bit for each entry whose ordered bits are lower than these.
  [[nodiscard]] __device__ __forceinline__ unsigned below(Word bits) const {
    const unsigned others = above(bits - 1);
    return bits == 0 ? 0 : valid & ~others;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned above(Word bits) const {
    unsigned mask = 0;
#pragma unroll
    for (int i = Size - 1; i >= 0; --i) append_if_greater(mask, ordered[i], bits);
    return mask & valid;
  }
};

template <class Group, class Key>
inline constexpr int batch_shift_for = Group::batch_shift - (sizeof(Key) == 8 ? 1 : 0);

template <class Group, class Iterator, class Order>
class Entries {
  using Key = typename Order::Key;
  using Word = typename Order::Word;
  static constexpr int batch_shift = batch_shift_for<Group, Key>;

 public:
  static constexpr int size = 1 << batch_shift;

  __device__ __forceinline__ Entries(const KeyArray<Iterator>& keys, const Range& range,
                                     const Order& order)
      : Entries(keys, range, {nullptr, 0, batch_shift}, order) {}

  __device__ __forceinline__ Entries(const KeyArray<Iterator>& keys, const Range& range,
                                     const Subranges& subranges, const Order& order)
      : keys_(keys),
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

  // The batch at `start`, which must lie wholly in the range.
  __device__ __forceinline__ static Batch<Word, size> whole_batch(const KeyArray<Iterator>& keys,
                                                                  std::int64_t start,
                                                                  const Order& order) {
    Batch<Word, size> batch{{}, (1U << size) - 1, start};
    keys.load_ordered(start, order, batch.ordered);
    return batch;
  }

  // Does nothing for a batch with no entry of the segment.
  template <class Use>
  __device__ __forceinline__ void with_batch(unsigned number, Use use) const {
    Batch<Word, size> batch{{}, (1U << size) - 1, start_of(number)};
    if (batch.start >= range_.begin && batch.start + size <= range_.end) {
      keys_.load_ordered(batch.start, order_, batch.ordered);
    } else {
      if (max(range_.begin, batch.start) >= min(range_.end, batch.start + size)) return;
      const auto from = static_cast<int>(max(range_.begin, batch.start) - batch.start);
      const auto to = static_cast<int>(min(range_.end, batch.start + size) - batch.start);
      batch.valid = (1U << to) - (1U << from);
      keys_.load_some_ordered(batch.start, batch.valid, order_,
                              order_.ordered_bits(keys_[batch.start + from]), batch.ordered);
    }
    use(batch);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ std::int64_t start_of(unsigned batch) const {
    if (subranges_ == nullptr) return ((range_.begin >> batch_shift) + batch) << batch_shift;
    const unsigned in_subrange = batch & ((1U << subrange_shift_) - 1);
    return (subranges_[batch >> subrange_shift_] << subrange_shift_ | in_subrange) << batch_shift;
  }

  KeyArray<Iterator> keys_;
  Range range_;
  const std::int64_t* subranges_;
  int subrange_shift_;  // In batches.
  unsigned batches_;
  Order order_;
};

// One batch for each of the first `holders` threads.
template <class Group, class Word, int Size>
struct HeldEntries {
  static constexpr int size = Size;
  Batch<Word, Size> own;
  unsigned holders;

  [[nodiscard]] __device__ unsigned batches() const { return holders; }

  template <class Use>
  __device__ __forceinline__ void for_each_batch(Use use) const {
    if (Group::thread() < holders) use(own);
  }

  template <class Use>
  __device__ __forceinline__ void with_batch(unsigned /*number*/, Use use) const {
    use(own);
  }
};

}  // namespace warpbook::detail::radix_select
