// warpbook::reduce counts in 64 bits. This case is alone, so that CTest shows a skip on a GPU with
// too little memory for it.

#include <cstddef>
#include <cstdint>

#include "device/reduce/scratch.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/reduce.cuh"

namespace {

using reduce_test::Scratch;
using test_util::concat;

// 251 is prime, so an index that wrapped around at 2^32 would read other values.
constexpr std::uint64_t period = 251;

__global__ void fill_periodic(std::uint8_t* values, std::uint64_t count) {
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    values[i] = static_cast<std::uint8_t>(i % period);
  }
}

std::uint64_t periodic_sum(std::uint64_t count) {
  const std::uint64_t rest = count % period;
  return count / period * (period * (period - 1) / 2) + rest * (rest - 1) / 2;
}

constexpr std::uint64_t two_to_32 = std::uint64_t{1} << 32U;

void check_past_32_bits() {
  constexpr std::uint64_t most = two_to_32 + 100003;
  std::size_t free = 0;
  std::size_t total = 0;
  WARPBOOK_CHECK(cudaMemGetInfo(&free, &total));
  if (free < most + most / 8) throw support::CannotRun("needs 4.5 GiB of free device memory");

  const test_util::DeviceBuffer<std::uint8_t> values(most);
  fill_periodic<<<4096, 256>>>(values.data(), most);
  support::finish_kernels();
  const Scratch scratch;
  test_util::DeviceBuffer<std::uint64_t> sum(1);
  for (const std::uint64_t end :
       {two_to_32 / 2 + 1, two_to_32 - 1, two_to_32, two_to_32 + 2, most}) {
    for (const std::uint64_t first : {0, 1}) {  // values[0] is 0, so the sum is the same.
      sum.poison();
      WARPBOOK_CHECK(warpbook::reduce(values.data() + first, end - first, sum.data(),
                                      warpbook::Sum{}, scratch.data(), Scratch::bytes));
      test_util::expect_equal(concat("sum from ", first, " to ", end), sum.to_host().front(),
                              periodic_sum(end));
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::reduce on more than 2^32 values.");
  suite.add("u8_to_u64", two_to_32, check_past_32_bits);
  return suite.run(argc, argv);
}
