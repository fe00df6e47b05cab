// Hands one value, usually a tile's total, from one block to another, with no fence.
//
// Each 32 bits of the value travel in the same 64-bit word as a "full" mark. A reader that sees the
// mark therefore has those bits too, after one trip to L2; a separate flag would cost a fence and a
// second trip. NCCL's low-latency protocol rests on the same idea.
#pragma once

#include <cstdint>
#include <cstring>

#include "warpbook/detail/core/relaxed.cuh"

namespace warpbook::detail {

// Empty when all its bytes are zero. An array of them is in global memory, and starts at a
// multiple of Alignment, 8 or 16.
template <class T, unsigned Alignment = 8>
class TileStatus {
 public:
  __device__ void post(const T& value) {
    std::uint32_t payloads[word_count]{};
    memcpy(payloads, &value, sizeof(T));
    Words words;
#pragma unroll
    for (int i = 0; i < word_count; ++i) words[i] = full | payloads[i];
    store(words);
  }

  // Whether the value has arrived. If not, `value` holds nothing of use.
  __device__ __forceinline__ bool try_read(T& value) {
    Words words;
    load(words);
    std::uint32_t payloads[word_count];
    std::uint64_t marks = full;
#pragma unroll
    for (int i = 0; i < word_count; ++i) {
      payloads[i] = static_cast<std::uint32_t>(words[i]);
      marks &= words[i];
    }
    memcpy(static_cast<void*>(&value), payloads, sizeof(T));
    return marks != 0;
  }

  // Waits for the value. The sender must already be running. Where many blocks wait, their polls
  // delay the posts that they wait for, so they should pause between polls.
  template <unsigned PauseNanoseconds = 0>
  __device__ T read() {
    T value;
    while (!try_read(value)) {
      if (PauseNanoseconds > 0) __nanosleep(PauseNanoseconds);
    }
    return value;
  }

  // The same for a status with one reader, and leaves it empty.
  __device__ T take() {
    const T value = read();
    store({});
    return value;
  }

 private:
  static constexpr std::uint64_t full = std::uint64_t{1} << 32U;
  static constexpr int word_count = (sizeof(T) + 3) / 4;
  using Words = std::uint64_t[word_count];

  // Two words to an instruction. PTX makes each of them atomic by itself, which is enough.
  static constexpr bool moves_pairs = Alignment == 16 && word_count % 2 == 0;

  __device__ __forceinline__ void load(Words& words) {
#pragma unroll
    for (int i = 0; i < word_count; i += moves_pairs ? 2 : 1) {
      if constexpr (moves_pairs) {
        asm volatile("ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                     : "=l"(words[i]), "=l"(words[i + 1])
                     : "l"(words_ + i)
                     : "memory");
      } else {
        words[i] = load_relaxed(words_ + i);
      }
    }
  }

  __device__ __forceinline__ void store(const Words& words) {
#pragma unroll
    for (int i = 0; i < word_count; i += moves_pairs ? 2 : 1) {
      if constexpr (moves_pairs) {
        asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};"
                     :
                     : "l"(words_ + i), "l"(words[i]), "l"(words[i + 1])
                     : "memory");
      } else {
        store_relaxed(words_ + i, words[i]);
      }
    }
  }

  Words words_;
};

}  // namespace warpbook::detail
