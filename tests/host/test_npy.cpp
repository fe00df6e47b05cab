// tests/numpy does the same with files from NumPy itself.

#include <sys/resource.h>

#include <complex>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "support/host_support.h"
#include "test_util/npy.h"

namespace {

namespace fs = std::filesystem;
using test_util::UsageError;
using testing::HasSubstr;
using Shape = std::vector<std::size_t>;

class Npy : public testing::Test {
 protected:
  static std::string file_with(const std::string& dictionary, std::size_t data_bytes) {
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size()) + '\0' +
           dictionary + std::string(data_bytes, '\0');
  }

  static std::string floats_shaped(const std::string& shape, std::size_t data_bytes) {
    return file_with("{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + ", }\n",
                     data_bytes);
  }

  [[nodiscard]] std::string refusal(const std::string& bytes) const {
    const std::string path = folder.write("a.npy", bytes);
    return support::thrown<UsageError>([&] { test_util::load_npy<float>(path); });
  }

  static std::string output_refusal(const std::string& path, const std::string& input = "") {
    return support::thrown<UsageError>([&] { test_util::check_output_path(path, {input}); });
  }

  template <class T>
  void expect_round_trip(test_util::Random& random) const {
    Shape shape(random.below(5));
    std::size_t count = 1;
    for (std::size_t& extent : shape) count *= extent = 1 + random.below(11);
    const auto values = test_util::random_values<T>(count, random.bits());
    test_util::save_npy(folder.path("a.npy"), shape, values);
    const auto array = test_util::load_npy<T>(folder.path("a.npy"));
    EXPECT_EQ(array.shape, shape);
    EXPECT_EQ(array.values, values);
  }

  support::TemporaryFolder folder;
};

TEST_F(Npy, RefusesAShapeWhoseSizeWrapsAroundToTheFiles) {
  EXPECT_THAT(refusal(floats_shaped("(4611686018427387905,)", 4)), HasSubstr("cut off"));
  EXPECT_THAT(refusal(floats_shaped("(4294967296, 4294967296)", 0)), HasSubstr("cut off"));
}

TEST_F(Npy, RefusesADamagedHeader) {
  for (const char* shape : {"(-1,)", "(1.0,)", "(1 1)", "(,)", "1", "(99999999999999999999,)",
                            "(1,), 'shape': (1,)", "(1,), 'extra': 1", "(1,)} {"}) {
    EXPECT_THAT(refusal(floats_shaped(shape, 4)), HasSubstr("damaged header")) << shape;
  }
  EXPECT_THAT(refusal(file_with("{'descr': '<f4', 'shape': (1,)}", 4)), HasSubstr("damaged"));
  EXPECT_THAT(refusal(std::string("\x93NUMPY\4\0", 8)), HasSubstr("format 1.0, 2.0 or 3.0"));
}

TEST_F(Npy, RefusesWhatIsNotAFile) {
  for (const std::string& path : {folder.path("absent.npy"), folder.path()}) {
    EXPECT_THAT(support::thrown<UsageError>([&] { test_util::load_npy<float>(path); }),
                HasSubstr(path + " cannot be read"));
  }
}

TEST_F(Npy, RefusesAnOutputThatCannotBeWrittenOrIsAnInput) {
  const std::string input = folder.write("in.npy", "data");
  fs::create_symlink(input, folder.path("link.npy"));
  EXPECT_THAT(output_refusal(folder.path("link.npy"), input), HasSubstr("also an input"));
  EXPECT_THAT(output_refusal(folder.path("absent/a.npy")), HasSubstr("cannot be written"));
  EXPECT_THAT(output_refusal(folder.path("in.npy/a.npy")), HasSubstr("cannot be written"));
  EXPECT_THAT(output_refusal(folder.path()), HasSubstr("not a regular file"));
  EXPECT_EQ(output_refusal(folder.path("new.npy"), input), "(nothing thrown)");
}

TEST_F(Npy, AFailedWriteKeepsTheOldFileAndLeavesNoOther) {
  const std::string path = folder.write("a.npy", "old");
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit tiny{1000, original.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tiny);
  const std::string message = support::thrown<test_util::Failure>(
      [&] { test_util::save_npy(path, {1000}, std::vector<float>(1000)); });
  setrlimit(RLIMIT_FSIZE, &original);

  EXPECT_THAT(message, HasSubstr("cannot write " + path + ": File too large"));
  EXPECT_EQ(support::read_file(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Npy, ReadsKeysInAnyOrderAndVisitsTheTypeHeld) {
  const std::string path =
      folder.write("a.npy", file_with("{'shape':(2,),'fortran_order':False,'descr':'<u8'}", 16));
  std::vector<std::size_t> visited;
  test_util::visit_npy<std::int64_t, std::uint64_t, float>(
      path, [&](const auto& array) { visited.push_back(sizeof(array.values[0])); });
  EXPECT_THAT(visited, testing::ElementsAre(8));
}

TEST_F(Npy, PropertyWhatIsSavedLoadsBack) {
  test_util::Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    expect_round_trip<std::uint8_t>(random);
    expect_round_trip<std::int64_t>(random);
    expect_round_trip<std::complex<float>>(random);
  }
}

TEST_F(Npy, PropertyEveryPrefixIsCutOff) {
  const std::string whole = floats_shaped("(3, 2)", 24);
  ASSERT_EQ(refusal(whole), "(nothing thrown)");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    ASSERT_THAT(refusal(whole.substr(0, size)), HasSubstr("cut off")) << size;
  }
}

TEST_F(Npy, PropertyACorruptHeaderIsRefusedOrStillMeansTheSame) {
  test_util::Random random(2);
  const std::string alphabet("{}(),:' \n0123456789<>f[\0\xFF", 25);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string bytes = floats_shaped("(3, 2)", 24);
    const char replacement = alphabet[random.below(alphabet.size())];
    bytes[random.below(bytes.size() - 24)] = replacement;
    const std::string message = refusal(bytes);
    if (message == "(nothing thrown)") {
      ASSERT_EQ(test_util::load_npy<float>(folder.path("a.npy")).shape, (Shape{3, 2})) << bytes;
    } else {
      ASSERT_THAT(message, testing::StartsWith(folder.path("a.npy") + " "));
    }
  }
}

}  // namespace
