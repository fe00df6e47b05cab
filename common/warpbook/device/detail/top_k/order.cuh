// KeyOrder for whole keys, with the way back. The better of two keys has the lower field.
#pragma once

#include <cuda_runtime.h>

#include "warpbook/detail/key_order.cuh"

namespace warpbook::detail::top_k {

template <class KeyBits, bool IsFloat>
class BestFirst {
  using Sorting = KeyOrder<KeyBits, IsFloat>;
  static constexpr auto sign = Sorting::sign_bit;

 public:
  using Key = KeyBits;
  using Word = typename Sorting::Word;
  static constexpr Word worst = static_cast<Key>(~Word{0});

  explicit BestFirst(const Sorting& order)
      : flip_(order.flip), negative_flip_(order.flip ^ worst) {}

  // KeyOrder::field, in one instruction less for a float.
  [[nodiscard]] __device__ __forceinline__ Word field(Word key) const {
    if constexpr (IsFloat) return (key | sign) ^ (key > sign ? negative_flip_ : flip_);
    return key ^ flip_;
  }

  [[nodiscard]] __device__ __forceinline__ Key key_with(Word field) const {
    const Word unfolded = field ^ flip_;
    if constexpr (IsFloat) return unfolded >= sign ? unfolded ^ sign : ~unfolded;
    return unfolded;
  }

 private:
  Word flip_;
  Word negative_flip_;
};

}  // namespace warpbook::detail::top_k
