// One step of work for the tensor cores, in each type. scalar_units.cuh says what a unit is.
//
// PTX does not define how a float product rounds, so only the other multiprocessors can check one.
// It then does not matter which element of a matrix a register holds.
#pragma once

#include <cstdint>

#include "device/node/operands.cuh"
#include "device/node/scalar_units.cuh"

namespace node_test {

// A thread's registers of d = a * b + c. An instruction uses as many as it needs.
struct Fragments {
  std::uint32_t a[4];
  std::uint32_t b[2];
  std::uint32_t c[4];  // And then d.
};

// The instructions that take each number of registers for a and for b, and give four.
#define MMA_2_1(instruction)                                                      \
  asm volatile(instruction " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};" \
               : "+r"(x.c[0]), "+r"(x.c[1]), "+r"(x.c[2]), "+r"(x.c[3])           \
               : "r"(x.a[0]), "r"(x.a[1]), "r"(x.b[0]))
#define MMA_4_2(instruction)                                                                  \
  asm volatile(instruction " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
               : "+r"(x.c[0]), "+r"(x.c[1]), "+r"(x.c[2]), "+r"(x.c[3])                       \
               : "r"(x.a[0]), "r"(x.a[1]), "r"(x.a[2]), "r"(x.a[3]), "r"(x.b[0]), "r"(x.b[1]))

// An instruction adds multiply(Fragments&).
template <class InputFormat, class SumFormat, int Architecture, bool NeedsWgmma = false>
struct Instruction : Unit<Architecture, false, NeedsWgmma> {
  using Input = InputFormat;
  using Sum = SumFormat;
};

template <class Mma>
struct FloatTensorUnit : Mma {
  __device__ static void step(Operands& operands, Digest& digest) {
    using Input = typename Mma::Input;
    using Sum = typename Mma::Sum;
    const int a = operands.common_exponent<Input>(0);
    const int b = operands.common_exponent<Input>(1);
    Fragments drawn{};
    for (auto& bits : drawn.a) bits = operands.packed<Input>(a);
    for (auto& bits : drawn.b) bits = operands.packed<Input>(b);
    for (auto& bits : drawn.c) bits = operands.packed<Sum>(a + b - 2 * Input::bias + Sum::bias);
    // Drawing costs more than multiplying, so the same registers serve in several orders.
#pragma unroll
    for (int turn = 0; turn < 8; ++turn) {
      Fragments x = drawn;
      for (int i = 0; i < 4; ++i) x.a[i] = drawn.a[(i + turn) % 4];
      for (int i = 0; i < 2; ++i) x.b[i] = drawn.b[(i + turn / 4) % 2];
      Mma::multiply(x);
      for (const std::uint32_t result : x.c) digest.add(result);
    }
  }
};

struct MmaFp16 : Instruction<Fp16, Fp32, 75> {
  __device__ static void multiply(Fragments& x) {
    MMA_2_1("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32");
  }
};

struct MmaFp16Sums : Instruction<Fp16, Fp16, 75> {
  __device__ static void multiply(Fragments& x) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
        : "+r"(x.c[0]), "+r"(x.c[1])
        : "r"(x.a[0]), "r"(x.a[1]), "r"(x.b[0]));
  }
};

struct MmaBf16 : Instruction<Bf16, Fp32, 80> {
  __device__ static void multiply(Fragments& x) {
    MMA_4_2("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32");
  }
};

struct MmaTf32 : Instruction<Fp32, Fp32, 80> {
  __device__ static void multiply(Fragments& x) {
    MMA_4_2("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32");
  }
};

struct MmaE4m3 : Instruction<E4m3, Fp32, 89> {
  __device__ static void multiply(Fragments& x) {
    MMA_4_2("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32");
  }
};

struct MmaE5m2 : Instruction<E5m2, Fp32, 89> {
  __device__ static void multiply(Fragments& x) {
    MMA_4_2("mma.sync.aligned.m16n8k32.row.col.f32.e5m2.e5m2.f32");
  }
};

// Hopper turns the two above into 16-bit products. Only wgmma reaches its 8-bit multipliers.
template <class Input>
struct WgmmaFp8 : Instruction<Input, Fp32, 90, true> {
  __device__ static void multiply(Fragments& x) {
    // wgmma reads b from shared memory: two tiles of 8 rows of 16 bytes, 128 bytes apart.
    __shared__ alignas(128) std::uint32_t b[64];
    __syncthreads();
    if (threadIdx.x < 64) b[threadIdx.x] = x.b[0];
    asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
    __syncthreads();
    constexpr std::uint64_t tile_distance = 128 / 16;
    const std::uint64_t descriptor = __cvta_generic_to_shared(b) / 16 % (1U << 14U) |
                                     tile_distance << 16U | tile_distance << 32U;

#define WGMMA(types)                                                        \
  asm volatile(                                                             \
      "wgmma.fence.sync.aligned;\n"                                         \
      "wgmma.mma_async.sync.aligned.m64n8k32.f32." types                    \
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, 1, 1;\n"                 \
      "wgmma.commit_group.sync.aligned;\n"                                  \
      "wgmma.wait_group.sync.aligned 0;"                                    \
      : "+r"(x.c[0]), "+r"(x.c[1]), "+r"(x.c[2]), "+r"(x.c[3])              \
      : "r"(x.a[0]), "r"(x.a[1]), "r"(x.a[2]), "r"(x.a[3]), "l"(descriptor) \
      : "memory")
    // NOLINTNEXTLINE(bugprone-branch-clone): the asm differs.
    if constexpr (Input::exponents == E4m3::exponents) {
      WGMMA("e4m3.e4m3");
    } else {
      WGMMA("e5m2.e5m2");
    }
  }
};

struct TensorFp64 : Unit<80, false> {
  __device__ static void step(Operands& operands, Digest& digest) {
    const auto draw = [&](int exponent) {
      return from_bits<double>(operands.packed<Fp64>(exponent));
    };
    const int a = operands.common_exponent<Fp64>(0);
    const int b = operands.common_exponent<Fp64>(1);
    double sums[2] = {draw(a + b - Fp64::bias), draw(a + b - Fp64::bias)};
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(sums[0]), "+d"(sums[1])
                 : "d"(draw(a)), "d"(draw(b)));
    for (const double sum : sums) digest.add(sum);
  }
};

// Signed integers of 8 or 4 bits, or single bits. The product has 8 rows and 8 columns. Four
// neighbouring lanes hold a row of a, a column of b, and a row of the sums.
template <int Width>
struct IntegerTensorUnit : Unit<Width == 1 ? 80 : 75, true> {
  struct Registers {
    HOST_DEVICE explicit Registers(Operands operands) {
      a = operands.bits();
      b = operands.bits();
      for (auto& sum : sums) sum = operands.bits();
    }
    std::uint32_t a, b, sums[2];
  };

  HOST_DEVICE static void step(Operands& operands, Digest& digest) {
    Registers x(operands);
#ifdef __CUDA_ARCH__
    multiply(x);
#else
    const unsigned row = operands.lane() / 4;
    for (unsigned i = 0; i < 2; ++i) {
      const unsigned column = operands.lane() % 4 * 2 + i;
      for (unsigned part = 0; part < 4; ++part) {
        x.sums[i] += dot_product(Registers(operands.of_lane(4 * row + part)).a,
                                 Registers(operands.of_lane(4 * column + part)).b);
      }
    }
#endif
    for (const std::uint32_t sum : x.sums) digest.add(sum);
  }

  __device__ static void multiply(Registers& x) {
#define MMA_INTEGER(shape, types)                                                                 \
  asm volatile("mma.sync.aligned." shape ".row.col.s32." types " {%0, %1}, {%2}, {%3}, {%0, %1};" \
               : "+r"(x.sums[0]), "+r"(x.sums[1])                                                 \
               : "r"(x.a), "r"(x.b))
    if constexpr (Width == 8) {  // NOLINT(bugprone-branch-clone): the asm differs.
      MMA_INTEGER("m8n8k16", "s8.s8.s32");
    } else if constexpr (Width == 4) {
      MMA_INTEGER("m8n8k32", "s4.s4.s32");
    } else {
      MMA_INTEGER("m8n8k128", "b1.b1.s32.and.popc");
    }
  }

  static int dot_product(std::uint32_t a, std::uint32_t b) {
    if (Width == 1) return __builtin_popcount(a & b);
    int sum = 0;
    for (int shift = 0; shift < 32; shift += Width) {
      sum += (static_cast<int>(a << shift) >> (32 - Width)) *
             (static_cast<int>(b << shift) >> (32 - Width));
    }
    return sum;
  }
};

}  // namespace node_test
