// The Fourier transform of a few values that one thread holds in registers.
#pragma once

#include <cuda_runtime.h>

namespace warpbook::detail {

// Named, and always called as detail::name. float2 is a global type, so lookup would also find the
// helpers and operators that users' code often defines for it.
__device__ inline float2 add(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ inline float2 subtract(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ inline float2 times_minus_i(float2 a) { return {a.y, -a.x}; }

// a b + c
__device__ inline float2 multiply_add(float a, float2 b, float2 c) {
  return {fmaf(a, b.x, c.x), fmaf(a, b.y, c.y)};
}
__device__ inline float2 multiply_add(float2 a, float2 b, float2 c) {
  return detail::multiply_add(-a.y, detail::times_minus_i(b), detail::multiply_add(a.x, b, c));
}
__device__ inline float2 multiply(float2 a, float2 b) {
  return detail::multiply_add(-a.y, detail::times_minus_i(b), {a.x * b.x, a.x * b.y});
}

// exp(-2 pi i k / N) for k up to N / 2, by its series, since std::cos is not constexpr.
template <int N>
struct RootsOfUnity {
  float2 at[N / 2 + 1]{};

  __host__ __device__ constexpr RootsOfUnity() {
    constexpr double pi = 3.14159265358979323846;
    for (int k = 0; k <= N / 2; ++k) {
      double sums[4]{};  // The terms that go with 1, -i, -1 and i.
      double term = 1;
      for (int power = 0; power < 32; ++power) {
        sums[power % 4] += term;
        term *= 2 * pi * k / N / (power + 1);
      }
      at[k] = {static_cast<float>(sums[0] - sums[2]), static_cast<float>(sums[3] - sums[1])};
    }
  }
};

// In place and in natural order. N is a power of two, or five times one.
template <int N>
__device__ __forceinline__ void butterfly(float2 (&values)[N]) {
  [[maybe_unused]] constexpr RootsOfUnity<N> roots;
  if constexpr (N == 5) {
    // Outputs k and 5 - k share their cosine terms, and their sine terms differ in sign.
    const float2 first = values[0];
    const float2 sums[] = {detail::add(values[1], values[4]), detail::add(values[2], values[3])};
    const float2 gaps[] = {detail::subtract(values[1], values[4]),
                           detail::subtract(values[2], values[3])};
    values[0] = detail::add(first, detail::add(sums[0], sums[1]));
#pragma unroll
    for (int k = 1; k <= 2; ++k) {
      const float2 near = roots.at[k];
      const float2 far = k == 1 ? roots.at[2] : float2{roots.at[1].x, -roots.at[1].y};
      const float2 cosines =
          detail::multiply_add(far.x, sums[1], detail::multiply_add(near.x, sums[0], first));
      const float2 sines = detail::times_minus_i(
          detail::multiply_add(far.y, gaps[1], {near.y * gaps[0].x, near.y * gaps[0].y}));
      values[k] = detail::subtract(cosines, sines);
      values[N - k] = detail::add(cosines, sines);
    }
  } else if constexpr (N > 1) {
    float2 evens[N / 2];
    float2 odds[N / 2];
#pragma unroll
    for (int k = 0; k < N / 2; ++k) {
      evens[k] = values[2 * k];
      odds[k] = values[2 * k + 1];
    }
    detail::butterfly(evens);
    detail::butterfly(odds);
#pragma unroll
    for (int k = 0; k < N / 2; ++k) {
      const float2 turned = k == 0       ? odds[k]
                            : 4 * k == N ? detail::times_minus_i(odds[k])
                                         : detail::multiply(roots.at[k], odds[k]);
      values[k] = detail::add(evens[k], turned);
      values[k + N / 2] = detail::subtract(evens[k], turned);
    }
  }
}

}  // namespace warpbook::detail
