// The sorts and top-k give each float its place in NumPy's order. This file is built with
// --use_fast_math, under which a careless way of finding NaNs would flush subnormals.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "reference/radix_sort.h"
#include "support/sort/key_patterns.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/detail/core/key_order.cuh"

namespace {

using sort_test::Words;

template <class Order>
__global__ void map_keys(std::uint64_t* words, Order order) {
  std::uint64_t& word = words[blockIdx.x * blockDim.x + threadIdx.x];
  word = order.ordered_bits(static_cast<typename Order::Key>(word));
}

template <class Float>
void check_ordered_bits(std::uint64_t seed) {
  constexpr int count = 65536;
  constexpr int bits = 8 * sizeof(Float);
  Words keys = sort_test::extreme_keys(count, bits, seed);
  if (bits == 16) std::iota(keys.begin(), keys.end(), 0);  // Every one.
  Words expected;
  for (const std::uint64_t word : keys) {
    Float key;
    std::memcpy(static_cast<void*>(&key), &word, sizeof(key));
    expected.push_back(reference::ordered_bits(key));
  }

  const test_util::DeviceBuffer<std::uint64_t> words(keys);
  map_keys<<<count / 256, 256>>>(
      words.data(), warpbook::detail::order_of<Float>(warpbook::SortOrder::ascending, 0, bits));
  support::finish_kernels();
  test_util::expect_equal("ordered bits", words.to_host(), expected);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite(
      "Checks the order of floats, with zeros, subnormals and NaNs of both signs.");
  suite.add("f16", [&] { check_ordered_bits<__half>(suite.seed()); });
  suite.add("bf16", [&] { check_ordered_bits<__nv_bfloat16>(suite.seed()); });
  suite.add("f32", [&] { check_ordered_bits<float>(suite.seed()); });
  suite.add("f64", [&] { check_ordered_bits<double>(suite.seed()); });
  return suite.run(argc, argv);
}
