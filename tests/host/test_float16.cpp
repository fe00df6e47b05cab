// The harness and the references on CUDA's 16-bit floats.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "reference/radix_sort.h"
#include "reference/reduce.h"
#include "reference/scan.h"
#include "support/host_support.h"
#include "test_util/compare.h"
#include "test_util/format.h"
#include "test_util/npy.h"

namespace {

using test_util::Failure;
using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
class Float16 : public testing::Test {
 public:
  static std::vector<T> of(const std::vector<float>& values) {
    return {values.begin(), values.end()};
  }
};

using Types = testing::Types<__half, __nv_bfloat16>;
TYPED_TEST_SUITE(Float16, Types, );

TYPED_TEST(Float16, HasItsOwnLimits) {
  using Limits = reference::Limits<TypeParam>;
  const auto rounded = [](float value) { return static_cast<float>(TypeParam(value)); };
  EXPECT_EQ(rounded(1 + Limits::epsilon()), 1 + Limits::epsilon());
  EXPECT_EQ(rounded(1 + Limits::epsilon() / 2), 1);
  EXPECT_EQ(rounded(Limits::max()), Limits::max());
  EXPECT_TRUE(std::isinf(rounded(Limits::max() * (1 + Limits::epsilon() / 2))));
  EXPECT_EQ(reference::sum_error_bound<TypeParam>(this->of({1, -2}), 5), 15 * Limits::epsilon());
}

TYPED_TEST(Float16, InputsFillTheirRange) {
  const auto values = test_util::random_values<TypeParam>(100000, 1);
  EXPECT_EQ(static_cast<float>(reference::min(values)), -1);
  EXPECT_EQ(static_cast<float>(reference::max(values)),
            1 - reference::Limits<TypeParam>::epsilon());
  const auto whole = test_util::random_positive_integers<TypeParam>(1000, 9, 1);
  EXPECT_EQ(static_cast<float>(reference::max(whole)), 9);
}

TYPED_TEST(Float16, ChecksShowNumbersAndNeverPassNan) {
  const auto values = this->of({1.5F, NAN});
  EXPECT_THAT(support::thrown<Failure>(
                  [&] { test_util::expect_equal("x", values, this->of({2.5F, NAN})); }),
              testing::AllOf(HasSubstr("2 of 2"), HasSubstr("expected 2.5, got 1.5")));
  test_util::expect_near("x", values[0], 1.75, 0.25);
  test_util::expect_near("x", 1.75, values[0], 0.25);
  EXPECT_THROW(test_util::expect_near("x", 1.7501, values[0], 0.25), Failure);
  EXPECT_THROW(test_util::expect_near("x", values[1], values[1], 1), Failure);
  EXPECT_EQ(test_util::exact_digits(values[0]), "1.5");
}

TYPED_TEST(Float16, ReferencesLoseNothing) {
  EXPECT_EQ(reference::sum(this->of({4096, 0.5F})), 4096.5);
  EXPECT_THAT(reference::running_sums(this->of({4096, 1}), 2, false), ElementsAre(4096, 4097));
  EXPECT_EQ(reference::argmax(this->of({1, 3, 3})), 1);
  EXPECT_EQ(reference::argmin(this->of({1, NAN, -3, NAN})), 1);
  EXPECT_THAT(reference::sort_order(this->of({0.0F, 2, -0.0F, -3}), false, 0, 16),
              ElementsAre(3, 0, 2, 1));
}

TEST(Float16Files, AreNumPysFloat16) {
  const support::TemporaryFolder folder;
  const std::string path = folder.path("halves.npy");
  test_util::save_npy(path, {2}, Float16<__half>::of({1.5F, -2}));
  EXPECT_THAT(support::read_file(path), HasSubstr("'<f2'"));
  EXPECT_EQ(test_util::load_npy<__half>(path).values, Float16<__half>::of({1.5F, -2}));
}

}  // namespace
