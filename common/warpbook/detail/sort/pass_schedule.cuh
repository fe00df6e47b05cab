// Which passes to make, and between which arrays. The host may not wait to see the keys, so the
// histogram notes how they vary, and each block of the passes works the schedule out from that.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cuda/cmath>
#include <type_traits>

#include "warpbook/detail/core/scratch.h"
#include "warpbook/detail/core/tickets.cuh"
#include "warpbook/detail/sort/items.cuh"
#include "warpbook/detail/sort/variation.cuh"

namespace warpbook::detail::sort {

inline constexpr int max_passes = Variation::max_digits;

// In scratch, and zeroed.
struct Progress {
  alignas(line_bytes) Tickets tiles[max_passes];
  alignas(line_bytes) unsigned finished_tiles[max_passes];
  Variation variation;     // Within each segment.
  int lowest_digit_index;  // The digits under it are left to a later stage.
};

// Carried is the type in which values travel. It differs from their own only for an argsort's
// 64-bit indices: those go as 32-bit ones, between the two halves of their spare array, and the
// last pass widens them.
template <class Order, class Carried, class Key = typename Order::Key>
struct Pass {
  Items<const Key, const Carried> from;
  Items<Key, Carried> to;
  typename Order::Digit digit_of;
  int digit_index;
  // All ones, or 0 if the pass makes indices. With a bool, the compiler would branch for each item.
  int value_mask;
  bool is_last;
};

class PassSchedule {
 public:
  __device__ PassSchedule(const Progress& progress, bool is_in_place)
      : digits_(progress.variation.digits_to_sort() & ~0U << progress.lowest_digit_index) {
    // Passes alternate between the output and the spare array. A pass that is added only to end in
    // the output repeats the last digit, and so copies.
    const int needed = __popc(digits_);
    count_ = is_in_place ? needed + needed % 2 : max(needed, 1);
  }

  [[nodiscard]] __device__ int count() const { return count_; }

  template <class Carried, class Order, class Key, class Value>
  [[nodiscard]] __device__ __forceinline__ Pass<Order, Carried> describe(
      int pass, const Arrays<Key, Value>& arrays, const Order& order) const {
    const auto written_by = [&](int which) -> Items<Key, Carried> {
      const Items<Key, Value> to = (count_ - which) % 2 == 1 ? arrays.output : arrays.spare;
      if (std::is_same_v<Carried, Value> || which == count_ - 1) {
        return {to.keys, reinterpret_cast<Carried*>(to.values)};
      }
      const std::uint64_t half =
          cuda::ceil_div<std::uint64_t>(arrays.bound, warp_threads) * warp_threads;
      return {to.keys, reinterpret_cast<Carried*>(arrays.spare.values) + which % 2 * half};
    };
    const bool makes_indices = pass == 0 && arrays.input.values == nullptr;
    const Items<Key, Carried> written = written_by(pass - 1);
    Items<const Key, const Carried> from{written.keys, written.values};
    if (pass == 0) {
      const Value* const values = makes_indices ? arrays.output.values : arrays.input.values;
      from = {arrays.input.keys, reinterpret_cast<const Carried*>(values)};  // Never null.
    }
    return {from,
            written_by(pass),
            order.digit(digit_index(pass)),
            digit_index(pass),
            makes_indices ? 0 : -1,
            pass == count_ - 1};
  }

 private:
  [[nodiscard]] __device__ int digit_index(int pass) const {
    unsigned left = digits_;
    for (int i = 0; i < pass && __popc(left) > 1; ++i) left &= left - 1;
    return max(__ffs(left) - 1, 0);
  }

  unsigned digits_;
  int count_;
};

}  // namespace warpbook::detail::sort
