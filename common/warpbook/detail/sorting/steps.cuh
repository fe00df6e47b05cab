// Which passes to make, and between which arrays. The host may not wait to see the keys, so the
// histogram notes how they vary, and each block of the passes works the steps out from that.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/launcher.cuh"
#include "warpbook/detail/scratch.h"
#include "warpbook/detail/sorting/items.cuh"
#include "warpbook/detail/sorting/variation.cuh"
#include "warpbook/detail/tickets.cuh"

namespace warpbook::detail::sorting {

inline constexpr int most_steps = Variation::most_places;

// In scratch, and zeroed.
struct Progress {
  alignas(line_bytes) Tickets tiles[most_steps];
  alignas(line_bytes) unsigned finished_tiles[most_steps];
  Variation variation;  // Within each segment.
  int lowest_place;     // The places under it are left to a later stage.
};

// Passed is the type in which values travel. It differs from their own only for an argsort's 64-bit
// indices: those go as 32-bit ones, between the two halves of their spare array, and the last step
// widens them.
template <class Order, class Passed, class Key = typename Order::Key>
struct Step {
  Items<const Key, const Passed> from;
  Items<Key, Passed> to;
  typename Order::Digit digit_of;
  int place;
  // All ones, or 0 if the step makes indices. With a bool, the compiler would branch for each row.
  int value_mask;
  bool is_last;
};

class Steps {
 public:
  __device__ Steps(const Progress& progress, bool is_in_place)
      : places_(progress.variation.places_to_sort() & ~0U << progress.lowest_place) {
    // Steps alternate between the output and the spare array. A step that is added only to end in
    // the output repeats the last digit, and so copies.
    const int needed = __popc(places_);
    count_ = is_in_place ? needed + needed % 2 : max(needed, 1);
  }

  [[nodiscard]] __device__ int count() const { return count_; }

  template <class Passed, class Order, class Key, class Value>
  [[nodiscard]] __device__ __forceinline__ Step<Order, Passed> describe(
      int step, const Arrays<Key, Value>& arrays, const Order& order) const {
    const auto written_by = [&](int which) -> Items<Key, Passed> {
      const Items<Key, Value> to = (count_ - which) % 2 == 1 ? arrays.output : arrays.spare;
      if (std::is_same_v<Passed, Value> || which == count_ - 1) {
        return {to.keys, reinterpret_cast<Passed*>(to.values)};
      }
      const std::uint64_t half = divide_up(arrays.bound, warp_threads) * warp_threads;
      return {to.keys, reinterpret_cast<Passed*>(arrays.spare.values) + which % 2 * half};
    };
    const bool makes_indices = step == 0 && arrays.input.values == nullptr;
    const Items<Key, Passed> written = written_by(step - 1);
    Items<const Key, const Passed> from{written.keys, written.values};
    if (step == 0) {
      const Value* const values = makes_indices ? arrays.output.values : arrays.input.values;
      from = {arrays.input.keys, reinterpret_cast<const Passed*>(values)};  // Never null.
    }
    return {from,        written_by(step),       order.digit(place(step)),
            place(step), makes_indices ? 0 : -1, step == count_ - 1};
  }

 private:
  [[nodiscard]] __device__ int place(int step) const {
    unsigned left = places_;
    for (int i = 0; i < step && __popc(left) > 1; ++i) left &= left - 1;
    return max(__ffs(left) - 1, 0);
  }

  unsigned places_;
  int count_;
};

}  // namespace warpbook::detail::sorting
