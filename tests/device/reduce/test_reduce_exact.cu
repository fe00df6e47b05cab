// warpbook::exact_sum gives the float or double nearest to the true sum, bit for bit.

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

template <class Float>
constexpr unsigned exponent_of_one = std::numeric_limits<Float>::max_exponent - 1;

// NaNs lie on both sides of the values.
template <class Policy = ExactSumPolicy, class Float>
std::string sum_of(const std::vector<Float>& values, std::size_t offset = 0) {
  std::vector<Float> padded(4 + offset + values.size() + 4,
                            std::numeric_limits<Float>::quiet_NaN());
  std::copy(values.begin(), values.end(), padded.begin() + 4 + offset);
  const DeviceBuffer<Float> memory(padded);
  const DeviceBuffer<Float> sum(std::vector<Float>{12345});  // Poison would pass for a NaN.
  const Scratch scratch;
  WARPBOOK_CHECK(warpbook::exact_sum<Policy>(memory.data() + 4 + offset, values.size(), sum.data(),
                                             scratch.data(), warpbook::exact_sum_scratch_bytes()));
  scratch.expect_guards_unchanged();
  return exact_text(sum.to_host().front());
}

// Random signs and significands, with exponent fields from `lowest` to `highest`.
template <class Float>
std::vector<Float> random_floats(std::size_t count, unsigned lowest, unsigned highest,
                                 test_util::Random& random) {
  constexpr int fraction_bits = std::numeric_limits<Float>::digits - 1;
  std::vector<Float> values(count);
  for (Float& value : values) {
    const std::uint64_t exponent = lowest + random.below(highest - lowest + 1);
    const std::uint64_t bits = random.bits() >> (64 - fraction_bits) | exponent << fraction_bits;
    std::memcpy(&value, &bits, sizeof(value));
    if (random.below(2) == 0) value = -value;
  }
  return values;
}

// Hides `values` among `pairs` others of every size, and their negatives.
template <class Float>
std::vector<Float> among_cancelling(std::vector<Float> values, std::size_t pairs,
                                    test_util::Random& random) {
  for (const Float value : random_floats<Float>(pairs, 0, 2 * exponent_of_one<Float>, random)) {
    values.insert(values.end(), {value, -value});
  }
  for (std::size_t i = values.size(); i > 1; --i) std::swap(values[i - 1], values[random.below(i)]);
  return values;
}

template <class Float>
void check_known(const support::KnownSum<Float>& known, std::uint64_t seed) {
  test_util::Random random(seed);
  for (const std::size_t pairs : {0, 10000}) {
    test_util::expect_equal(concat("sum among ", pairs, " pairs"),
                            sum_of(among_cancelling(known.values, pairs, random)),
                            exact_text(known.sum));
  }
}

// Small values among large ones that cancel, so that each of them shows in the sum.
template <class Float>
void check_count(std::size_t count, std::uint64_t seed) {
  test_util::Random random(seed);
  const std::size_t small = std::min<std::size_t>(count, 100 + count % 2);
  constexpr unsigned one = exponent_of_one<Float>;
  const auto values = among_cancelling(random_floats<Float>(small, one - 7, one, random),
                                       (count - small) / 2, random);
  const std::string expected = exact_text(reference::exact_sum(values));
  for (std::size_t offset = 0; offset < 16 / sizeof(Float); ++offset) {
    test_util::expect_equal(concat("sum of ", count, " values at offset ", offset),
                            sum_of(values, offset), expected);
  }
  test_util::expect_equal("sum by the fewest blocks", sum_of<FewestBlocks>(values), expected);
}

// Each bin and each border between two decides the rounding in turn.
template <class Float>
void check_every_exponent(std::uint64_t seed) {
  test_util::Random random(seed);
  for (unsigned highest = 0; highest <= 2 * exponent_of_one<Float>; ++highest) {
    const auto values = random_floats<Float>(1 + random.below(40), highest - std::min(highest, 30U),
                                             highest, random);
    test_util::expect_equal(concat("sum up to exponent ", highest), sum_of(values),
                            exact_text(reference::exact_sum(values)));
  }
}

// One bit breaks a tie, from each place below it in turn. For a double it skips some: 7 is prime to
// the digits' width, so each digit and each bit of a digit still has a turn.
template <class Float>
void check_every_tie_breaker() {
  using Limits = std::numeric_limits<Float>;
  const int stride = sizeof(Float) == 4 ? 1 : 7;
  for (int exponent = -Limits::digits - 1; exponent >= Limits::min_exponent; exponent -= stride) {
    const std::vector<Float> values{1, Limits::epsilon() / 2, std::ldexp(Float{1}, exponent)};
    test_util::expect_equal(concat("a tie broken by 2^", exponent), sum_of(values),
                            exact_text(1 + Limits::epsilon()));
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

// Its digits are all ones, so a counter that took too many would wrap around.
void check_full_counters() {
  constexpr double greatest = 0x1.FFFFFFFFFFFFFp1;
  constexpr std::size_t count = std::size_t{1} << 23U;
  test_util::expect_equal("sum", sum_of<FewestBlocks>(std::vector<double>(count, greatest)),
                          exact_text(greatest * count));
}

template <class Float>
void add_type(support::Suite& suite, const std::string& type) {
  for (const auto& known : support::known_sums<Float>()) {
    suite.add(type + "/known/" + known.name, 20000,
              [&suite, known] { check_known(known, suite.seed()); });
  }
  suite.add(type + "/counts/to_20", 20, [&] {
    for (std::size_t count = 0; count <= 20; ++count) check_count<Float>(count, suite.seed());
  });
  // A row of packs, a block's loads, several blocks, and a second block that exactness needs.
  for (const std::size_t bytes : {4096, 16384, 81920, 8388608}) {
    const std::size_t middle = bytes / sizeof(Float);
    suite.add(concat(type, "/counts/around_", middle), middle, [&suite, middle] {
      for (const std::size_t count : {middle - 1, middle, middle + 1, middle + 4}) {
        check_count<Float>(count, suite.seed());
      }
    });
  }
  constexpr std::size_t many = 36000044 / sizeof(Float);
  suite.add(type + "/counts/several_tiles_a_block", many,
            [&] { check_count<Float>(many, suite.seed()); });
  suite.add(type + "/every_exponent", 40 * exponent_of_one<Float>,
            [&] { check_every_exponent<Float>(suite.seed()); });
  suite.add(type + "/every_tie_breaker", check_every_tie_breaker<Float>);
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks warpbook::exact_sum against sums taken in whole numbers.");
  add_type<float>(suite, "f32");
  add_type<double>(suite, "f64");
  suite.add("f32/full_bins", 1U << 24U, check_full_bins);
  suite.add("f64/full_counters", 1U << 23U, check_full_counters);
  return suite.run(argc, argv);
}
