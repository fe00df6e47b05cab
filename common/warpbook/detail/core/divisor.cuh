// Division of small numbers by one multiplication. The GPU has no instruction that divides.
#pragma once

#include <cuda_runtime.h>

namespace warpbook::detail {

class Divisor {
 public:
  struct Result {
    unsigned quotient;
    unsigned remainder;
  };

  __host__ __device__ constexpr explicit Divisor(unsigned divisor)
      : divisor_(divisor), reciprocal_(0x7FFFFFFFU / divisor + 1) {}

  // Exact while the product of the two numbers is under 2^31.
  [[nodiscard]] __device__ Result divide(unsigned dividend) const {
    const unsigned quotient = __umulhi(2 * dividend, reciprocal_);
    return {quotient, dividend - quotient * divisor_};
  }

 private:
  unsigned divisor_;
  unsigned reciprocal_;  // 2^31 / divisor, rounded up.
};

}  // namespace warpbook::detail
