// Known defects of the compiler: kernels of a few lines that it gets wrong. Some need a GPU of
// sm_90, since it is that GPU's instructions which the compiler misuses.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "support/known_defect.h"
#include "support/suite.h"
#include "test_util.h"

namespace {

// Each kernel writes one result. It gets a pointer where its operand must come from a load.
template <class T, class... More>
test_util::DeviceBuffer<T> loaded(T first, More... more) {
  return test_util::DeviceBuffer<T>(std::vector<T>{first, T(more)...});
}

template <class T>
T argument(T value) {
  return value;
}

template <class T>
const T* argument(const test_util::DeviceBuffer<T>& buffer) {
  return buffer.data();
}

template <class Result, class... Parameters, class... Arguments>
Result run(void (*kernel)(Result*, Parameters...), const Arguments&... arguments) {
  const test_util::DeviceBuffer<Result> result(1);
  kernel<<<1, 1>>>(result.data(), argument(arguments)...);
  support::finish_kernels();
  return result.to_host().front();
}

__global__ void negated_maximum(int* result, const int* x, const int* y) {
  *result = max(max(*x, -*x), *y);
}

__global__ void negated_short(int* result, const short* x) { *result = static_cast<short>(-*x); }

__global__ void mul24_overflow(int* result, const int* x) { *result = __mul24(*x, *x) >> 31; }

__device__ __noinline__ float as_unsigned(short x) { return static_cast<unsigned>(x); }
__global__ void signed_argument(float* result, const short* x) { *result = as_unsigned(*x); }

__global__ void packed_constant(unsigned short* result, const unsigned* x) {
  *result = __vadd2(*x, 5);
}

__global__ void short_parameter(unsigned* result, bool /*unused*/, unsigned short x, unsigned y) {
  *result = __vminu2(x, y);
}

__global__ void relu_comparison(int* result, const int* x, const int* y, const int* z) {
  *result = __vimin3_s32_relu(*x, *y, *z) != *z ? *x : 7;
}

__global__ void high_products(unsigned* result, unsigned sum, unsigned x, unsigned y, unsigned n) {
  for (n &= 7U; n > 0; --n) sum += __umulhi(x, y);
  *result = sum;
}

__global__ void signed_rotation(long long* result, const long long* x) {
  *result = *x + (*x + (*x >> 63));
}

__global__ void absolute_nan(int* result, const float* x) { *result = fabsf(*x) > -1.5F ? 1 : 0; }

__global__ void absolute_zero(float* result, const float* x) {
  *result = fabsf(fminf(-0.0F, fabsf(*x)));
}

__global__ void negated_zero(__nv_bfloat16* result, const unsigned short* mask, unsigned n) {
  unsigned short bits = mask[0];
  for (n &= 7U; n > 0; --n) bits &= mask[1];
  *result = __hneg(__short2bfloat16_rn(bits != 0 ? 1 : 0));
}

__global__ void paired_halves(__half* result, const __half* a, const __half* b, const __half* c,
                              const __half* d, const char* takes_d) {
  const unsigned i = threadIdx.x;
  const __half first = a[i];
  const __half last = d[i];
  result[i] = __hsub_rn(__hmul_rn(first, b[i]), __hmul_rn(c[i], takes_d[i] != 0 ? last : first));
}

__global__ void selected_zero(float* result, const int* x) { *result = *x != 0 ? -1.0F : -0.0F; }

__global__ void two_roundings(unsigned* result, const float* x) {
  *result = __float2uint_rn(__uint2float_rd(__float2uint_rd(*x)));
}

}  // namespace

int main(int argc, char** argv) {
  using support::CompilerDefect;
  support::Suite suite("Reproduces the compiler's known defects; docs/known-defects.md has them.");
  const auto add = [&](const CompilerDefect& defect, auto actual, double right, double wrong) {
    suite.add(defect.name, [=] { support::judge_compiler_defect(defect, actual(), right, wrong); });
  };
  const auto sign_of = [](float value) { return std::copysign(value == 0 ? 1.0F : 2.0F, value); };

  // The number, the name and the first version without it; the kernel; the right and the wrong
  // value.
  add(
      {44, "negated_maximum", "13.4"}, [] { return run(negated_maximum, loaded(-9), loaded(2)); },
      9, 2);
  add(
      {45, "negated_short", "13.3"}, [] { return run(negated_short, loaded<short>(-32768)); },
      -32768, 32768);
  add({46, "mul24_overflow", "13.3"}, [] { return run(mul24_overflow, loaded(50000)); }, -1, 0);
  add(
      {47, "signed_argument", nullptr}, [] { return run(signed_argument, loaded<short>(-1)); },
      0x1p32, -1);
  add({48, "packed_constant", "13.1"}, [] { return run(packed_constant, loaded(2U)); }, 7, 2);
  add(
      {49, "short_parameter", "13.4"}, [] { return run(short_parameter, false, 1, 0x90002U); }, 1,
      0x20001);
  add(
      {50, "relu_comparison", "13.4"},
      [] { return run(relu_comparison, loaded(-1), loaded(2), loaded(3)); }, -1, 7);
  add(
      {51, "high_products", "13.4"}, [] { return run(high_products, 0, 1U << 16U, 1U << 16U, 4); },
      4, 2);
  add({52, "signed_rotation", "13.3"}, [] { return run(signed_rotation, loaded(-1LL)); }, -3, -1);
  add({53, "absolute_nan", nullptr}, [] { return run(absolute_nan, loaded(NAN)); }, 0, 1);
  add(
      {54, "absolute_zero", nullptr}, [=] { return sign_of(run(absolute_zero, loaded(1.0F))); }, 1,
      -1);
  add(
      {55, "negated_zero", nullptr},
      [=] { return sign_of(run(negated_zero, loaded<unsigned short>(1, 2), 1)); }, -1, 1);
  add(
      {56, "paired_halves", nullptr},
      [] {
        const auto as_half = [](float value) { return loaded(__half(value)); };
        return float{
            run(paired_halves, as_half(1), as_half(2), as_half(3), as_half(4), loaded<char>(1))};
      },
      1 * 2 - 3 * 4, 4 * 2 - 3 * 4);
  add(
      {60, "selected_zero", nullptr}, [=] { return sign_of(run(selected_zero, loaded(0))); }, -1,
      1);
  add({61, "two_roundings", nullptr}, [] { return run(two_roundings, loaded(2.75F)); }, 2, 3);
  return suite.run(argc, argv);
}
