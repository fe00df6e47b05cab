// The kernel behind warpbook::exact_sum.
//
// A thread keeps a double for each run of 16 exponents. The floats in one run are whole multiples
// of one unit, each below 2^39 units, so a double's 53 bits add 2^14 of them with no rounding. That
// costs the same few instructions for any value. The bins end up in a LongAccumulator.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <cuda/atomic>

#include "warpbook/device/detail/exact_sum/accumulator.cuh"

namespace warpbook::detail {

// Half of what a bin can take, which leaves room for the input's ragged ends.
inline constexpr std::uint64_t exact_sum_values_per_thread = 1U << 13U;
// Their bins fill 32 KiB, and the sum of one bin over all of them stays below 2^61.
inline constexpr unsigned exact_sum_threads = 256;

struct ExactSumScratch {
  LongAccumulator sum;
  unsigned finished_blocks;
};

// To be declared __shared__.
class ExponentBins {
 public:
  __device__ void clear() {
#pragma unroll
    for (auto& bin : bins_) bin[threadIdx.x] = 0;
  }

  __device__ void add(float value) {
    const unsigned exponent = __float_as_uint(value) >> 23U & 0xFFU;
    bins_[exponent / LongAccumulator::digit_bits][threadIdx.x] += widen(value);
  }

  // The whole block calls it, after a barrier. Half a warp totals each bin.
  __device__ __forceinline__ void add_to(LongAccumulator& sum) const {
    constexpr unsigned sharing = exact_sum_threads / bin_count;
    const int bin = threadIdx.x / sharing;
    const double per_unit =
        scalbn(1.0, -LongAccumulator::lowest_exponent - LongAccumulator::digit_bits * bin);
    std::int64_t units = 0;
    unsigned infinities = 0;
#pragma unroll 4
    for (unsigned column = threadIdx.x % sharing; column < exact_sum_threads; column += sharing) {
      const double part = bins_[bin][column];
      if (isfinite(part)) {
        units += static_cast<std::int64_t>(part * per_unit);
      } else {
        if (!(part < 0)) infinities |= LongAccumulator::saw_plus_infinity;
        if (!(part > 0)) infinities |= LongAccumulator::saw_minus_infinity;
      }
    }
    if (infinities != 0) atomicOr(&sum.infinities, infinities);
#pragma unroll
    for (unsigned step = 1; step < sharing; step *= 2) units += __shfl_xor_sync(~0U, units, step);
    if (threadIdx.x % sharing != 0 || units == 0) return;

    // In two halves, so that no number of blocks can overflow a digit.
    add_to_digit(sum.digits[bin], units & 0xFFFFFFFF);
    add_to_digit(sum.digits[bin + 32 / LongAccumulator::digit_bits], units >> 32U);
  }

 private:
  static constexpr unsigned bin_count = LongAccumulator::float_digits;

  __device__ static void add_to_digit(std::int64_t& digit, std::int64_t units) {
    cuda::atomic_ref<std::int64_t, cuda::thread_scope_device>(digit).fetch_add(
        units, cuda::memory_order_relaxed);
  }

  double bins_[bin_count][exact_sum_threads];  // A thread's column stays in its own banks.
};

// The `ragged` values before the first 16-byte boundary, and those after the last, go singly.
template <int Loads>
__global__ void __launch_bounds__(exact_sum_threads)
    sum_exactly(const float* values, std::uint64_t count, unsigned ragged, float* result,
                ExactSumScratch* scratch) {
  __shared__ ExponentBins bins;
  bins.clear();

  const auto* const packs = reinterpret_cast<const float4*>(values + ragged);
  const std::uint64_t pack_count = (count - ragged) / 4;
  constexpr std::uint64_t tile = std::uint64_t{Loads} * exact_sum_threads;
  for (std::uint64_t first = blockIdx.x * tile + threadIdx.x; first < pack_count;
       first += gridDim.x * tile) {
    // Every load is issued before the first is used, so that their latencies overlap.
    float4 loaded[Loads]{};
#pragma unroll
    for (unsigned i = 0; i < Loads; ++i) {
      const std::uint64_t pack = first + std::uint64_t{i} * exact_sum_threads;
      if (pack < pack_count) loaded[i] = __ldg(packs + pack);
    }
#pragma unroll
    for (const float4& pack : loaded) {
      bins.add(pack.x);
      bins.add(pack.y);
      bins.add(pack.z);
      bins.add(pack.w);
    }
  }
  if (blockIdx.x == 0) {
    const std::uint64_t leftover = ragged + 4 * pack_count + threadIdx.x;
    if (threadIdx.x < ragged) bins.add(values[threadIdx.x]);
    if (leftover < count) bins.add(values[leftover]);
  }
  __syncthreads();
  bins.add_to(scratch->sum);
  __syncthreads();
  if (threadIdx.x != 0) return;

  // Releases this block's additions, and acquires those of the blocks that finished before it.
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> finished(scratch->finished_blocks);
  if (finished.fetch_add(1, cuda::memory_order_acq_rel) + 1 < gridDim.x) return;
  *result = round_to_float(scratch->sum);
  memset(scratch, 0, sizeof(*scratch));  // Its padding too, which warpbook::reduce would read.
}

}  // namespace warpbook::detail
