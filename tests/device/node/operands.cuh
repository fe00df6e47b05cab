// The inputs of the arithmetic test, and the digest of its results. A thread makes its own inputs,
// from the seed, its index and the step, so the host can make the same ones.
#pragma once

#include <cstdint>
#include <cstring>

#include "support/host_device.h"
#include "test_util/inputs.h"

namespace node_test {

template <class To, class From>
HOST_DEVICE To from_bits(From bits) {
  static_assert(sizeof(To) == sizeof(From));
  To value;
  memcpy(static_cast<void*>(&value), &bits, sizeof(To));
  return value;
}

// One wrong result always changes the digest, since each step can be undone.
class Digest {
 public:
  HOST_DEVICE void add(std::uint32_t bits) {
    value_ = ((value_ << 13U | value_ >> 19U) ^ bits) * 0x9E3779B1;
  }
  HOST_DEVICE void add(std::uint64_t bits) {
    add(static_cast<std::uint32_t>(bits));
    add(static_cast<std::uint32_t>(bits >> 32U));
  }
  // The host and the GPU make different NaNs.
  HOST_DEVICE void add(float value) { add(value != value ? 1U : from_bits<std::uint32_t>(value)); }
  HOST_DEVICE void add(double value) {
    add(value != value ? std::uint64_t{1} : from_bits<std::uint64_t>(value));
  }

  [[nodiscard]] HOST_DEVICE std::uint32_t value() const { return value_; }

 private:
  std::uint32_t value_ = 0;
};

// A binary float of `Width` bits.
template <int Width, int ExponentBits>
struct Format {
  static constexpr int width = Width;
  static constexpr int fraction_bits = Width - 1 - ExponentBits;
  static constexpr int exponents = 1 << ExponentBits;
  static constexpr int bias = exponents / 2 - 1;

  // Takes the sign and the fraction from `bits`.
  HOST_DEVICE static std::uint64_t with_exponent(std::uint64_t bits, int exponent) {
    constexpr std::uint64_t one = 1;
    const std::uint64_t field = exponent < 0 ? 0 : exponent < exponents ? exponent : exponents - 1;
    return (bits & (one << (Width - 1) | ((one << fraction_bits) - 1))) | field << fraction_bits;
  }
};
using Fp64 = Format<64, 11>;
using Fp32 = Format<32, 8>;
using Fp16 = Format<16, 5>;
using Bf16 = Format<16, 8>;
using E4m3 = Format<8, 4>;
using E5m2 = Format<8, 5>;

struct Triple {
  std::uint64_t a, b, c;
};

class Operands {
 public:
  HOST_DEVICE Operands(std::uint64_t seed, unsigned thread, unsigned step)
      : seed_(seed),
        thread_(thread),
        step_(step),
        next_((std::uint64_t{step} << 10U | thread) << 8U) {}

  // Those that another lane of this warp starts with.
  [[nodiscard]] Operands of_lane(unsigned lane) const {
    return {seed_, thread_ / 32 * 32 + lane, step_};
  }
  [[nodiscard]] unsigned lane() const { return thread_ % 32; }

  // Random bits. By turns a half, a quarter and three quarters of them are ones, since long runs of
  // zeros and of ones exercise the carries.
  HOST_DEVICE std::uint64_t bits() {
    const std::uint64_t word = test_util::random_word(seed_, next_++);
    const std::uint64_t turned = word << 23U | word >> 41U;
    return step_ % 3 == 0 ? word : step_ % 3 == 1 ? word & turned : word | turned;
  }

  // For a * b + c. The exponent of `a` sweeps its whole range, with the subnormal values, the
  // infinities and the NaNs. That of `b` is by turns any, or near enough to a's for their sum to
  // round. That of `c` is near the product's.
  template <class Float>
  HOST_DEVICE Triple floats() {
    const std::uint64_t word = test_util::random_word(seed_, next_++);
    const auto near = [word](int exponent, unsigned shift) {
      constexpr unsigned reach = Float::fraction_bits + 2;
      return exponent + static_cast<int>((word >> shift & 0xFFFFU) % (2 * reach + 1) - reach);
    };
    const int a = (thread_ * 8 + step_ / 2) % Float::exponents;
    const int b = step_ % 2 == 0 ? near(a, 16) : word % Float::exponents;
    return {Float::with_exponent(bits(), a), Float::with_exponent(bits(), b),
            Float::with_exponent(bits(), near(a + b - Float::bias, 32))};
  }

  // A register full of finite floats, whose exponents are from `exponent` to three less. A matrix
  // product adds many terms, and a far larger one would hide the rest.
  template <class Float>
  HOST_DEVICE std::uint64_t packed(int exponent) {
    const std::uint64_t word = bits();
    const std::uint64_t spread = word * 0x9E3779B97F4A7C15 >> 56U;
    const int highest = exponent < Float::exponents - 2 ? exponent : Float::exponents - 2;
    std::uint64_t all = 0;
    for (int i = 0; i == 0 || i < 32 / Float::width; ++i) {
      const int own = highest - static_cast<int>(spread >> 2 * i & 3U);
      all |= Float::with_exponent(word >> i * Float::width, own) << i * Float::width;
    }
    return all;
  }

  // The same in every thread. As the steps go by, `which` 0 sweeps the range and 1 jumps about it.
  template <class Float>
  [[nodiscard]] HOST_DEVICE int common_exponent(int which) const {
    return (which == 0 ? step_ : test_util::random_word(~seed_, step_)) % Float::exponents;
  }

 private:
  std::uint64_t seed_;
  unsigned thread_;
  unsigned step_;
  std::uint64_t next_;
};

}  // namespace node_test
