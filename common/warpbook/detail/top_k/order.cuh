// KeyOrder for whole keys, with the way back. The better of two keys has the lower ordered bits.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/core/key_order.cuh"

namespace warpbook::detail::top_k {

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

 private:
  Word flip_;
};

}  // namespace warpbook::detail::top_k
