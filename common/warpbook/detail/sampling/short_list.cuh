// With a small top-k, the tokens that may be drawn fit in shared memory, and one warp does the
// rest.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "warpbook/detail/sampling/row_options.cuh"
#include "warpbook/detail/sampling/top_k_cut.cuh"

namespace warpbook::detail::sampling {

inline constexpr int largest_listed_k = 128;

// The whole block calls each public method. The result depends only on the k best tokens, and not
// on how many others were listed with them.
template <class Iterator>
class ShortList {
  static constexpr unsigned capacity = 2 * largest_listed_k;
  static constexpr int per_lane = capacity / warp_threads;

  struct Memory {
    std::uint64_t keys[capacity];  // In any order.
    std::uint8_t ranks[capacity];  // These three are in the order of the tokens' indices.
    std::uint8_t slots[capacity];  // In `keys`.
    unsigned weights[capacity];
    unsigned count;
  };

 public:
  // A rough cut nearly always leaves few enough.
  __device__ __forceinline__ ShortList(WholeBlock& block, const SummarisedRow<Iterator>& row,
                                       const Weigher& weigher, unsigned k)
      : row_(row), weigher_(weigher) {
    TopKCut<Iterator> cut(block, row);
    const bool may_fit =
        k <= row.subranges() * lanes_per_subrange || row.logits().vocabulary <= capacity;
    if (!may_fit || !fill(cut.roughly(k))) fill(cut.exactly(k));
    arrange(k);
  }

  // As draw_from_row. Only the first warp gets the token.
  __device__ __forceinline__ Token draw(const RowOptions& options) const {
    if (own_warp() > 0) return {};
    unsigned weights[per_lane];
    unsigned ranks[per_lane];
#pragma unroll
    for (int i = 0; i < per_lane; ++i) {
      const bool is_token = own_position(i) < count_;
      weights[i] = is_token ? memory().weights[own_position(i)] : 0;
      ranks[i] = is_token ? memory().ranks[own_position(i)] : 0;
    }
    const auto keep_best = [&](unsigned count) {
      unsigned own = 0;
#pragma unroll
      for (int i = 0; i < per_lane; ++i) own += weights[i] = ranks[i] < count ? weights[i] : 0;
      return warp_prefix(own);
    };
    Prefix sums = keep_best(capacity);
    const std::uint64_t top_p_weight = options.top_p_of(sums.total);
    if (options.min_p > 0) {
      sums = keep_best(count_passing(options.min_p_cut(row_.best().logit)));
    }

#pragma unroll 1
    for (unsigned attempt = 0;; ++attempt) {
      const unsigned target = __umul64hi(options.random_bits_for(attempt), sums.total);
      const unsigned position = position_at(weights, sums, target);
      if (options.top_p < 1) sums = keep_best(memory().ranks[position]);
      if (options.top_p == 1 || sums.total < top_p_weight || attempt == capacity) {
        return row_.token_with(memory().keys[memory().slots[position]]);
      }
    }
  }

 private:
  // Returns whether they fit.
  __device__ __forceinline__ bool fill(const Cut& cut) {
    __syncthreads();
    if (threadIdx.x == 0) memory().count = 0;
    __syncthreads();
    row_.for_each_passing(cut, [&](std::uint64_t key) {
      const unsigned slot = atomicAdd(&memory().count, 1);
      if (slot < capacity) memory().keys[slot] = key;
    });
    __syncthreads();
    count_ = min(memory().count, capacity);
    return memory().count <= capacity;
  }

  // Each token counts the better ones, and those with lower indices.
  __device__ __forceinline__ void arrange(unsigned k) const {
    for (unsigned slot = threadIdx.x; slot < count_; slot += blockDim.x) {
      const std::uint64_t key = memory().keys[slot];
      unsigned rank = 0;
      unsigned position = 0;
#pragma unroll 4
      for (unsigned other = 0; other < count_; ++other) {
        rank += memory().keys[other] < key ? 1 : 0;
        position +=
            static_cast<unsigned>(memory().keys[other]) < static_cast<unsigned>(key) ? 1 : 0;
      }
      memory().ranks[position] = rank;
      memory().slots[position] = slot;
      memory().weights[position] =
          rank < k ? weigher_.fixed_weight(row_.token_with(key).logit, row_.best().logit) : 0;
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ __forceinline__ unsigned count_passing(const Cut& cut) const {
    unsigned own = 0;
    for (unsigned slot = own_lane(); slot < count_; slot += warp_threads) {
      own += cut.passes(row_.token_with(memory().keys[slot]).logit, 0) ? 1 : 0;
    }
    return warp_sum(own);
  }

  __device__ static unsigned own_position(int i) { return own_lane() * per_lane + i; }

  __device__ static Memory& memory() {
    __shared__ Memory shared;
    return shared;
  }

  const SummarisedRow<Iterator>& row_;
  Weigher weigher_;
  unsigned count_ = 0;
};

}  // namespace warpbook::detail::sampling
