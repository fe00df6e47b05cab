// Hands one value from one block to another, with no fence.
//
// The value travels in 32-bit pieces, each in the same 64-bit word as a "full" mark. A reader that
// sees the mark therefore has the piece too, after one trip to L2; a separate flag would cost a
// fence and a second trip. NCCL's low-latency protocol rests on the same idea.
#pragma once

#include <cstdint>
#include <cstring>
#include <cuda/atomic>

namespace warpbook::detail {

// Empty when all its bytes are zero.
template <class T>
class Mailbox {
 public:
  // The flag travels with the value, at no cost.
  __device__ void post(const T& value, bool flag = false) {
    std::uint32_t pieces[piece_count]{};
    memcpy(pieces, &value, sizeof(T));
#pragma unroll
    for (int i = 0; i < piece_count; ++i) {
      Word(words_[i]).store(full | (flag ? flagged : 0) | pieces[i], cuda::memory_order_relaxed);
    }
  }

  // Waits for the value. The sender must already be running.
  __device__ T read(bool& flag) {
    std::uint32_t pieces[piece_count];
    std::uint64_t marks = 0;
    while ((marks & full) == 0) {
      marks = full | flagged;
#pragma unroll
      for (int i = 0; i < piece_count; ++i) {
        const std::uint64_t word = Word(words_[i]).load(cuda::memory_order_relaxed);
        pieces[i] = static_cast<std::uint32_t>(word);
        marks &= word;
      }
    }
    flag = (marks & flagged) != 0;
    T value;
    memcpy(static_cast<void*>(&value), pieces, sizeof(T));
    return value;
  }

  // The same for a box with one reader, and leaves it empty.
  __device__ T take() {
    bool flag = false;
    const T value = read(flag);
#pragma unroll
    for (int i = 0; i < piece_count; ++i) Word(words_[i]).store(0, cuda::memory_order_relaxed);
    return value;
  }

 private:
  using Word = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>;
  static constexpr std::uint64_t full = std::uint64_t{1} << 32U;
  static constexpr std::uint64_t flagged = full << 1U;
  static constexpr int piece_count = (sizeof(T) + 3) / 4;

  std::uint64_t words_[piece_count];
};

}  // namespace warpbook::detail
