// One step of work for each arithmetic unit other than the tensor cores.
//
// A unit has step(), which adds results to a thread's digest. If those are defined to the bit, the
// host's step gives the same ones.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "device/node/operands.cuh"
#include "support/host_device.h"

namespace node_test {

// What a unit needs of the GPU and of the build, and who can check it.
template <int Architecture, bool IsExact, bool NeedsWgmma = false>
struct Unit {
  static constexpr int architecture = Architecture;
  static constexpr bool is_exact = IsExact;
  static constexpr bool needs_wgmma = NeedsWgmma;
};

template <class T, class Float>
struct FloatUnit : Unit<75, true> {
  HOST_DEVICE static void step(Operands& operands, Digest& digest) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const Triple bits = operands.floats<Float>();
    const T a = from_bits<T>(static_cast<Bits>(bits.a));
    const T b = from_bits<T>(static_cast<Bits>(bits.b));
    const T c = from_bits<T>(static_cast<Bits>(bits.c));
    digest.add(std::fma(a, b, c));
    digest.add(std::fma(-a, b, c));
    digest.add(a + b);
    digest.add(a - b);
    digest.add(a * b);
    digest.add(c / b);
    digest.add(std::sqrt(std::fabs(a)));
    digest.add(std::rint(a));
    digest.add(a < b ? 1U : 0U);
    digest.add(static_cast<T>(bits.c));
    digest.add(static_cast<std::conditional_t<sizeof(T) == 4, double, float>>(a));
  }
};

struct IntegerUnit : Unit<75, true> {
  HOST_DEVICE static void step(Operands& operands, Digest& digest) {
    const std::uint64_t a = operands.bits();
    const std::uint64_t b = operands.bits() >> a % 64;  // Of every size.
    const std::uint64_t c = operands.bits();
    const auto x = static_cast<std::uint32_t>(a);
    const auto y = static_cast<std::uint32_t>(b);
    const auto z = static_cast<std::uint32_t>(c);
    digest.add(a + b);
    digest.add(a - c);
    digest.add(a * b + c);
    digest.add(x * y + z);
    digest.add(std::uint64_t{x} * z);
    digest.add((x & y) ^ ~z);
    digest.add(a << c % 64);
    digest.add(x < y ? x : y);
    digest.add(x / (y | 1U));
#ifdef __CUDA_ARCH__
    digest.add(static_cast<unsigned>(__popcll(b) + 128 * __clzll(b | 1U)));
#else
    digest.add(static_cast<unsigned>(__builtin_popcountll(b) + 128 * __builtin_clzll(b | 1U)));
#endif
  }
};

// Two 16-bit floats in a register.
template <class T, class Float, int Architecture>
struct PackedUnit : Unit<Architecture, true> {
  HOST_DEVICE static void step(Operands& operands, Digest& digest) {
    const Triple low = operands.floats<Float>();
    const Triple high = operands.floats<Float>();
    const std::uint32_t results =
        fma(high.a << 16U | low.a, high.b << 16U | low.b, high.c << 16U | low.c);
    digest.add(widened(results));
    digest.add(widened(results >> 16U));
  }

  HOST_DEVICE static float widened(std::uint16_t bits) { return from_bits<T>(bits); }

  HOST_DEVICE static std::uint32_t fma(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    std::uint32_t results = 0;
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, __half>) {
      asm("fma.rn.f16x2 %0, %1, %2, %3;" : "=r"(results) : "r"(a), "r"(b), "r"(c));
    } else {
      asm("fma.rn.bf16x2 %0, %1, %2, %3;" : "=r"(results) : "r"(a), "r"(b), "r"(c));
    }
#else
    // A double holds the sum exactly, unless c is so much the larger that it is the result.
    for (const unsigned shift : {0U, 16U}) {
      const double sum = double{widened(a >> shift)} * widened(b >> shift) + widened(c >> shift);
      results |= std::uint32_t{from_bits<std::uint16_t>(T(sum))} << shift;
    }
#endif
    return results;
  }
};

// These are approximations, whose bits NVIDIA does not document.
struct SpecialFunctionUnit : Unit<75, false> {
  __device__ static void step(Operands& operands, Digest& digest) {
    const Triple bits = operands.floats<Fp32>();
    const auto any = from_bits<float>(static_cast<std::uint32_t>(bits.a));
    // Most functions are constant outside this range.
    const auto moderate = from_bits<float>(
        static_cast<std::uint32_t>(Fp32::with_exponent(bits.b, Fp32::bias + 6 - bits.c % 16)));
    float results[8];
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(results[0]) : "f"(any));
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(results[1]) : "f"(fabsf(any)));
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(results[2]) : "f"(fabsf(any)));
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(results[3]) : "f"(fabsf(any)));
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(results[4]) : "f"(moderate));
    asm("sin.approx.ftz.f32 %0, %1;" : "=f"(results[5]) : "f"(moderate));
    asm("cos.approx.ftz.f32 %0, %1;" : "=f"(results[6]) : "f"(moderate));
    asm("tanh.approx.f32 %0, %1;" : "=f"(results[7]) : "f"(moderate));
    for (const float result : results) digest.add(result);
  }
};

}  // namespace node_test
