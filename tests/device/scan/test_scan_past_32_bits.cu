// warpbook's scans count in 64 bits. These cases are alone, so that CTest shows a skip on a GPU
// with too little memory for them.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "support/periodic.cuh"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/scan.cuh"

namespace {

using support::two_to_32;
using test_util::DeviceBuffer;
using warpbook::EqualRows;

// Against the formula, modulo the range of Result.
template <class Result>
__global__ void count_wrong(const Result* sums, std::uint64_t count, std::uint64_t length,
                            bool exclusive, unsigned long long* wrong) {
  const std::uint64_t stride = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    const std::uint64_t sum =
        support::periodic_sum(exclusive ? i : i + 1) - support::periodic_sum(i - i % length);
    if (sums[i] != static_cast<Result>(sum)) atomicAdd(wrong, 1);
  }
}

// Bytes are scanned in place.
template <class Result>
void check(EqualRows shape, bool exclusive) {
  constexpr bool in_place = sizeof(Result) == 1;
  const std::uint64_t count = shape.item_bound();
  support::require_free_memory(count + (in_place ? 0 : count * sizeof(Result)));
  const auto values = support::periodic_values(count);
  const DeviceBuffer<Result> apart(in_place ? 0 : count);
  Result* const sums = in_place ? reinterpret_cast<Result*>(values.data()) : apart.data();
  const DeviceBuffer<std::byte> scratch(warpbook::scan_scratch_bytes<Result>(shape));
  const auto scan = [&](const auto& items) {
    return exclusive ? warpbook::exclusive_scan(values.data(), items, sums, warpbook::Sum{}, 0,
                                                scratch.data(), scratch.bytes())
                     : warpbook::inclusive_scan(values.data(), items, sums, warpbook::Sum{},
                                                scratch.data(), scratch.bytes());
  };
  WARPBOOK_CHECK(shape.segment_bound() == 1 ? scan(count) : scan(shape));

  const DeviceBuffer<unsigned long long> wrong(std::vector<unsigned long long>{0});
  count_wrong<<<4096, 256>>>(sums, count, shape.length(), exclusive, wrong.data());
  support::finish_kernels();
  test_util::expect_equal("wrong sums", wrong.to_host().front(), 0ULL);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook's scans on more than 2^32 values.");
  const auto add = [&](const char* name, EqualRows shape, bool exclusive, auto run) {
    suite.add(name, shape.item_bound(), [=] { run(shape, exclusive); });
  };
  add("u8/past_2_to_31", {1, two_to_32 / 2 + 1}, true, check<std::uint8_t>);
  add("u8/exactly_2_to_32", {1, two_to_32}, false, check<std::uint8_t>);
  add("u8/short_segments", {two_to_32 / 1000 + 99, 1000}, true, check<std::uint8_t>);
  add("u8/segments_past_2_to_32", {2, two_to_32 + 7}, false, check<std::uint8_t>);
  add("u8_to_u64", {1, two_to_32 + 100003}, false, check<std::uint64_t>);
  return suite.run(argc, argv);
}
