// The chores of the samples that take segments, masks and tables.

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

#include "support/host_support.h"
#include "test_util/data_program.h"
#include "test_util/mask.h"
#include "test_util/offsets.h"
#include "test_util/segment_check.h"
#include "test_util/wide_npy.h"

namespace {

using test_util::Bool;
using test_util::Failure;
using test_util::UsageError;
using testing::ElementsAre;
using testing::HasSubstr;
using Shape = std::vector<std::size_t>;

class GroupedData : public testing::Test {
 protected:
  template <class T>
  [[nodiscard]] std::string saved(const Shape& shape, const std::vector<T>& values) const {
    test_util::save_npy(folder.path("a.npy"), shape, values);
    return folder.path("a.npy");
  }

  template <class T>
  [[nodiscard]] std::string offsets_refusal(const std::vector<T>& offsets) const {
    const std::string path = saved({offsets.size()}, offsets);
    return support::thrown<UsageError>([&] { test_util::load_offsets(path, 6); });
  }

  template <class T>
  void expect_round_trip(const std::vector<T>& values) const {
    const std::string path = saved({values.size()}, values);
    test_util::visit_wide_npy(path, [&](const auto& wide) {
      test_util::write_npy_as(wide.dtype, folder.path("b.npy"), wide.shape, wide.values).commit();
    });
    EXPECT_EQ(support::read_file(folder.path("b.npy")), support::read_file(path));
  }

  support::TemporaryFolder folder;
};

TEST_F(GroupedData, OffsetsMayRepeat) {
  EXPECT_THAT(test_util::load_offsets(saved<int>({5}, {0, 0, 4, 6, 6}), 6),
              ElementsAre(0, 0, 4, 6, 6));
  EXPECT_THAT(test_util::load_offsets(saved<int>({1}, {0}), 0), ElementsAre(0));
}

TEST_F(GroupedData, TheFirstBadOffsetIsNamed) {
  EXPECT_THAT(offsets_refusal<int>({-1, 6}), HasSubstr("a.npy holds -1 at index 0"));
  EXPECT_THAT(offsets_refusal<int>({0, 4, 3, 9}), HasSubstr("3 at index 2, after 4"));
  EXPECT_THAT(offsets_refusal<int>({0, 7, 3}), HasSubstr("7 at index 1, past the end"));
  EXPECT_THAT(offsets_refusal<int>({0, 5}), HasSubstr("5 at index 1, where the last"));
  EXPECT_THAT(offsets_refusal<int>({}), HasSubstr("has shape (0,)"));
  EXPECT_THAT(offsets_refusal<std::uint64_t>({0, ~0ULL, 6}),
              HasSubstr("18446744073709551615 at index 1, past the end"));
}

TEST_F(GroupedData, SkewedOffsetsCoverTheValues) {
  for (const std::size_t count : {0, 1, 100003}) {
    const std::vector<std::int64_t> offsets = test_util::skewed_offsets(count, 1);
    EXPECT_EQ(test_util::load_offsets(saved({offsets.size()}, offsets), count), offsets);
  }
  const std::vector<std::int64_t> offsets = test_util::skewed_offsets(100003, 1);
  EXPECT_NE(std::adjacent_find(offsets.begin(), offsets.end()), offsets.end());
}

TEST_F(GroupedData, AMaskPicksRows) {
  const std::string path = saved<Bool>({3}, {Bool::yes, Bool::no, Bool::yes});
  const test_util::Mask mask = test_util::load_mask(path, {3, 2});
  EXPECT_THAT(mask.spread_over(6), ElementsAre(1, 1, 0, 0, 1, 1));
  EXPECT_THAT(mask.result_shape(), ElementsAre(2, 2));
  for (const Shape& shape : {Shape{}, Shape{4}, Shape{2, 3}}) {
    EXPECT_THAT(support::thrown<UsageError>([&] { test_util::load_mask(path, shape); }),
                HasSubstr("a.npy has shape (3,), but"));
  }
}

TEST_F(GroupedData, AnEmptyArrayIsReadOnRequestIfItsShapeIsPossible) {
  const auto load = [&](const Shape& shape) {
    return test_util::load_npy<int>(saved<int>(shape, {}), test_util::Empty::allowed);
  };
  EXPECT_THAT(load({3, 0}).shape, ElementsAre(3, 0));
  EXPECT_THAT(support::thrown<UsageError>([&] { load({1ULL << 40U, 1ULL << 40U, 0}); }),
              HasSubstr("which is too large for any array"));
}

TEST_F(GroupedData, WideningLosesNothing) {
  expect_round_trip<Bool>({Bool::yes, Bool::no});
  expect_round_trip(test_util::random_values<std::int8_t>(99, 1));
  expect_round_trip(test_util::random_values<std::uint64_t>(99, 1));
  expect_round_trip(test_util::random_values<__half>(99, 1));
  expect_round_trip<float>({});
}

TEST_F(GroupedData, AWideArrayRemembersItsType) {
  const auto bytes = test_util::widen<std::int8_t>({});
  EXPECT_EQ(bytes.least, -128);
  EXPECT_EQ(bytes.greatest, 127);
  EXPECT_EQ(bytes.sum_dtype(), "int64");
  const auto halves = test_util::widen<__half>({});
  EXPECT_EQ(halves.least, -std::numeric_limits<double>::infinity());
  EXPECT_EQ(halves.sum_dtype(), "float16");
}

TEST_F(GroupedData, NeitherOutputAppearsIfTheSecondDoesNotFit) {
  const std::string first = folder.write("first.npy", "an earlier result");
  rlimit old{};
  ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &old), 0);
  const rlimit small{1000, old.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
  const std::string message = support::thrown<Failure>([&] {
    test_util::PendingFile fits(first, {"new"});
    test_util::PendingFile too_long(folder.path("second.npy"), {std::string(2000, 'x')});
    fits.commit();
    too_long.commit();
  });
  setrlimit(RLIMIT_FSIZE, &old);
  std::signal(SIGXFSZ, handler);

  EXPECT_THAT(message, HasSubstr("cannot write " + folder.path("second.npy")));
  EXPECT_EQ(support::read_file(first), "an earlier result");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(SegmentCheck, ANanPassesOnlyWhereItIsRight) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const auto check = [&](const std::vector<double>& sums) {
    test_util::expect_segment_sums<double>("sums", sums, {1, nan, 2, 3}, {0, 2, 2, 4}, 1);
  };
  EXPECT_NO_THROW(check({nan, 0, 5}));
  EXPECT_THROW(check({1, 0, 5}), Failure);
  EXPECT_THROW(check({nan, nan, 5}), Failure);
  EXPECT_THROW(check({nan, 0, 5 + 1e-14}), Failure);

  EXPECT_NO_THROW(test_util::expect_equal_or_nan<double>("min", {nan, 1}, {nan, 1}));
  EXPECT_THROW(test_util::expect_equal_or_nan<double>("min", {nan}, {1}), Failure);
  EXPECT_THROW(test_util::expect_equal_or_nan<double>("min", {1}, {nan}), Failure);
}

TEST_F(GroupedData, ASampleSavesItsFilesOnlyIfItPasses) {
  const std::string first = folder.path("first.npy");
  const std::string second = folder.path("second.npy");
  for (const bool passes : {false, true}) {
    test_util::DataProgram program("", {});
    const std::string& a = program.add_output("--a", "");
    const std::string& b = program.add_output("--b", "");
    const char* const words[] = {"sample", "--a", first.c_str(), "--b", second.c_str()};
    const int status = program.run(std::size(words), words, [&] {
      program.save<int>(a, {1}, {1});
      program.save<int>(b, {1}, {2});
      test_util::expect("the check after the saves", passes);
    });
    EXPECT_EQ(status, passes ? 0 : 1);
    EXPECT_EQ(std::filesystem::exists(first), passes);
    EXPECT_EQ(std::filesystem::exists(second), passes);
  }
  EXPECT_THAT(test_util::load_npy<int>(second).values, ElementsAre(2));
}

}  // namespace
