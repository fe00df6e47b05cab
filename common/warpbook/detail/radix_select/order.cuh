// KeyOrder for whole keys, with the way back. The better of two keys has the lower ordered bits.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/key_order.cuh"

namespace warpbook::detail::radix_select {

template <class KeyBits, class Float>
class BestFirst {
  using Sorting = KeyOrder<KeyBits, Float>;
  static constexpr auto sign = Sorting::sign_bit;

 public:
  using Key = KeyBits;
  using Word = typename Sorting::Word;
  static constexpr Word worst = static_cast<Key>(~Word{0});

  explicit BestFirst(const Sorting& order) : flip_(order.flip) {}

  [[nodiscard]] __device__ __forceinline__ Word ordered_bits(Word key) const {
    if constexpr (Sorting::is_integer) {
      return key ^ flip_;
    } else {
      return detail::ordered_float_bits<Float>(key, Word{0}, flip_);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Key key_with(Word bits) const {
    const Word unflipped = bits ^ flip_;
    if constexpr (Sorting::is_integer) return unflipped;
    return unflipped >= sign ? unflipped ^ sign : ~unflipped;
  }

  static constexpr bool has_nans = !Sorting::is_integer;

  // The lowest and the highest ordered bits that a key can have. For floats, one is -inf's.
  [[nodiscard]] __device__ Word first() const { return flip_ == 0 ? past_infinity : 0; }
  [[nodiscard]] __device__ Word last() const { return flip_ != 0 ? worst - past_infinity : worst; }

 private:
  static constexpr Word past_infinity = has_nans ? sign - 1 - infinity_bits<Float> : 0;

  Word flip_;
};

template <class Key>
auto best_first(SortOrder order) {
  return BestFirst<Unsigned<sizeof(Key)>, FloatOrVoid<Key>>(
      order_of<Key>(order, 0, 8 * sizeof(Key)));
}

}  // namespace warpbook::detail::radix_select
