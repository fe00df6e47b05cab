// warpbook::exact_sum gives the float nearest to the true sum, bit for bit.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "device/reduce/scratch.cuh"
#include "reference/exact_sum.h"
#include "support/known_sums.h"
#include "support/refusal.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/device/exact_sum.cuh"

namespace {

using reduce_test::Scratch;
using support::exact_text;
using test_util::concat;
using test_util::DeviceBuffer;
using warpbook::ExactSumPolicy;

// Each thread takes as many values as exactness allows.
struct FewestBlocks : ExactSumPolicy {
  static constexpr int loads_per_thread = 3;
  static constexpr int blocks = 1;
};

// NaNs lie on both sides of the values.
template <class Policy = ExactSumPolicy>
std::string sum_of(const std::vector<float>& values, std::size_t offset = 0) {
  std::vector<float> padded(4 + offset + values.size() + 4,
                            std::numeric_limits<float>::quiet_NaN());
  std::copy(values.begin(), values.end(), padded.begin() + 4 + offset);
  const DeviceBuffer<float> memory(padded);
  const DeviceBuffer<float> sum(std::vector<float>{12345});  // Poison would pass for a NaN.
  const Scratch scratch;
  WARPBOOK_CHECK(warpbook::exact_sum<Policy>(memory.data() + 4 + offset, values.size(), sum.data(),
                                             scratch.data(), warpbook::exact_sum_scratch_bytes()));
  scratch.expect_clean();
  return exact_text(sum.to_host().front());
}

// Random signs and significands, with exponent fields from `lowest` to `highest`.
std::vector<float> random_floats(std::size_t count, unsigned lowest, unsigned highest,
                                 test_util::Random& random) {
  std::vector<float> values(count);
  for (float& value : values) {
    const auto exponent = static_cast<std::uint32_t>(lowest + random.below(highest - lowest + 1));
    const std::uint32_t bits = (random.value<std::uint32_t>() & 0x807FFFFFU) | exponent << 23U;
    std::memcpy(&value, &bits, sizeof(value));
  }
  return values;
}

// Hides `values` among `pairs` others of every size, and their negatives.
std::vector<float> among_cancelling(std::vector<float> values, std::size_t pairs,
                                    test_util::Random& random) {
  for (const float value : random_floats(pairs, 0, 254, random)) {
    values.insert(values.end(), {value, -value});
  }
  for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[random.below(i)]);
  return values;
}

void check_known(const support::KnownSum& known, std::uint64_t seed) {
  test_util::Random random(seed);
  for (const std::size_t pairs : {0, 10000}) {
    test_util::expect_equal(concat("sum among ", pairs, " pairs"),
                            sum_of(among_cancelling(known.values, pairs, random)),
                            exact_text(known.sum));
  }
}

// Small values among large ones that cancel, so that each of them shows in the sum.
void check_count(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  const std::size_t small = std::min<std::size_t>(count, 100 + count % 2);
  const auto values =
      among_cancelling(random_floats(small, 120, 127, random), (count - small) / 2, random);
  const std::string expected = exact_text(reference::exact_sum(values));
  for (const std::size_t offset : {0, 1, 2, 3}) {
    test_util::expect_equal(concat("sum of ", count, " values at offset ", offset),
                            sum_of(values, offset), expected);
  }
  test_util::expect_equal("sum by the fewest blocks", sum_of<FewestBlocks>(values), expected);
}

// Each bin and each border between two decides the rounding in turn.
void check_every_exponent(std::uint64_t seed) {
  test_util::Random random(seed);
  for (unsigned highest = 0; highest <= 254; ++highest) {
    const auto values =
        random_floats(1 + random.below(40), highest - std::min(highest, 30U), highest, random);
    test_util::expect_equal(concat("sum up to exponent ", highest), sum_of(values),
                            exact_text(reference::exact_sum(values)));
  }
}

// Fills one bin with its greatest value, among odd multiples of its unit. Values of other bins
// cancel all but those last bits, which a thread that took too many would lose.
void check_full_bins() {
  constexpr float greatest = 0x1.FFFFFEp0F;
  constexpr std::size_t packs = std::size_t{1} << 22U;
  std::vector<float> values(4 * packs, greatest);
  for (std::size_t pack = 0; pack < packs; ++pack) values[4 * pack] = 0x1.000002p-15F;
  values.insert(values.end(), 3, -greatest * packs);
  values.push_back(-0x1p-15F * packs);
  test_util::expect_equal("sum", sum_of<FewestBlocks>(values), exact_text(0x1p-38F * packs));
}

// The graph holds no memset, so each replay relies on the scratch that the last one left.
void check_graph(std::uint64_t seed) {
  test_util::Random random(seed);
  DeviceBuffer<float> values(20011);
  const DeviceBuffer<float> sum(1);
  const Scratch scratch;
  const test_util::Stream stream;
  const auto graph = test_util::capture_graph(stream, [&] {
    WARPBOOK_CHECK(warpbook::exact_sum(values.data(), values.size(), sum.data(), scratch.data(),
                                       Scratch::bytes, stream));
  });
  for (const float first : {1.0F, std::numeric_limits<float>::infinity(), -1.0F}) {
    auto host_values = random_floats(values.size(), 0, 200, random);
    host_values.front() = first;
    values.copy_from(host_values);
    WARPBOOK_CHECK(cudaGraphLaunch(graph, stream));
    WARPBOOK_CHECK(cudaStreamSynchronize(stream));
    test_util::expect_equal("sum", exact_text(sum.to_host().front()),
                            exact_text(reference::exact_sum(host_values)));
  }
}

void check_refusals() {
  const std::vector<float> ones(9, 1);
  const DeviceBuffer<float> memory(ones);
  float* const values = memory.data() + 1;
  float* const sum = memory.data();
  const Scratch scratch;
  void* const unaligned = static_cast<char*>(scratch.data()) + 4;
  constexpr std::size_t bytes = warpbook::exact_sum_scratch_bytes();
  using support::expect_refused;
  using warpbook::exact_sum;
  expect_refused("null values", exact_sum(nullptr, 8, sum, scratch.data(), bytes));
  expect_refused("null result", exact_sum(values, 8, nullptr, scratch.data(), bytes));
  expect_refused("result among the values",
                 exact_sum(values, 8, values + 7, scratch.data(), bytes));
  expect_refused("null scratch", exact_sum(values, 8, sum, nullptr, bytes));
  expect_refused("small scratch", exact_sum(values, 8, sum, scratch.data(), bytes - 1));
  expect_refused("unaligned scratch", exact_sum(values, 8, sum, unaligned, bytes));
  expect_refused("too many values",
                 exact_sum(values, ~std::uint64_t{0}, sum, scratch.data(), bytes));
  test_util::expect_equal("the untouched memory", memory.to_host(), ones);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::exact_sum against sums taken in whole numbers.");
  for (const support::KnownSum& known : support::known_sums()) {
    suite.add("known/" + known.name, 20000, [&suite, known] { check_known(known, suite.seed()); });
  }
  suite.add("counts/to_20", 20, [&] {
    for (std::size_t count = 0; count <= 20; ++count) check_count(count, suite.seed());
  });
  // A row of packs, a block's loads, several blocks, and a second block that exactness needs.
  for (const std::size_t middle : {1024, 4096, 20480, 2097152}) {
    suite.add(concat("counts/around_", middle), middle, [&suite, middle] {
      for (const std::size_t count : {middle - 1, middle, middle + 1, middle + 4}) {
        check_count(count, suite.seed());
      }
    });
  }
  suite.add("counts/several_tiles_a_block", 9000011, [&] { check_count(9000011, suite.seed()); });
  suite.add("every_exponent", [&] { check_every_exponent(suite.seed()); });
  suite.add("full_bins", 1U << 24U, check_full_bins);
  suite.add("graph", [&] { check_graph(suite.seed()); });
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
