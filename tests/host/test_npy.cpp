// tests/numpy does the same with files from NumPy itself.

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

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

TEST_F(Npy, ReadsEverySpellingThatNumPyReads) {
  for (const char* descr :
       {"'|u1'", "'<u1'", "'>u1'", "'=u1'", "'u1'", "'B'", "'uint8'", "u'|u1'", "\"|u1\""}) {
    const std::string header = test_util::concat(
        "{\"descr\":\t", descr, ", \"fortran_order\": False, \"shape\": (2L,)}\r\n");
    const std::string path = folder.write("a.npy", file_with(header, 0) + "\1\2");
    EXPECT_THAT(test_util::load_npy<std::uint8_t>(path).values, testing::ElementsAre(1, 2))
        << descr;
  }
}

TEST_F(Npy, SwapsEachPartOfABigEndianValue) {
  const std::string header = file_with("{'descr': '>c8', 'fortran_order': False, 'shape': ()}", 0);
  const std::string path = folder.write("a.npy", header + std::string("\x3F\x80\0\0\xC0\0\0\0", 8));
  EXPECT_THAT(test_util::load_npy<std::complex<float>>(path).values,
              testing::ElementsAre(std::complex<float>(1, -2)));
}

TEST_F(Npy, PropertyFortranOrderGivesTheSameArray) {
  test_util::Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const Shape shape{1 + random.below(5), 1 + random.below(5), 1 + random.below(5)};
    const auto values =
        test_util::random_values<std::uint8_t>(shape[0] * shape[1] * shape[2], trial);
    std::string bytes = file_with("{'descr': '|u1', 'fortran_order': True, 'shape': " +
                                      test_util::detail::shape_text(shape) + "}",
                                  0);
    for (std::size_t k = 0; k < shape[2]; ++k) {
      for (std::size_t j = 0; j < shape[1]; ++j) {
        for (std::size_t i = 0; i < shape[0]; ++i) {
          bytes += static_cast<char>(values[(i * shape[1] + j) * shape[2] + k]);
        }
      }
    }
    ASSERT_EQ(test_util::load_npy<std::uint8_t>(folder.write("a.npy", bytes)).values, values);
  }
}

TEST(NpyAdvice, LosesNothing) {
  const auto advice = [](const char* held, const std::vector<const char*>& wanted) {
    std::vector<test_util::detail::Dtype> types;
    types.reserve(wanted.size());
    for (const char* descr : wanted) types.push_back(test_util::detail::parse_dtype(descr));
    return test_util::detail::conversion_advice(test_util::detail::parse_dtype(held), types);
  };
  EXPECT_THAT(advice("<M8[ns]", {"f8", "u8", "i8"}), HasSubstr("astype(numpy.int64)"));
  EXPECT_THAT(advice("<i2", {"u8", "f2", "f4"}), HasSubstr("astype(numpy.float32)"));
  EXPECT_THAT(advice("<u4", {"i4", "f4", "i8"}), HasSubstr("astype(numpy.int64)"));
  EXPECT_THAT(advice("<f2", {"i8", "c8"}), HasSubstr("astype(numpy.complex64)"));
  EXPECT_THAT(advice("<c16", {"f4", "f8"}), HasSubstr("a.imag in a file each, as float64"));
  for (const char* held : {"<i8", "<u8", "<m8[s]", "<f16", "<c32"}) {
    EXPECT_THAT(advice(held, {"i4", "f8", "c16"}), HasSubstr("no conversion keeps")) << held;
  }
}

TEST_F(Npy, AnOutputKeepsItsMode) {
  const auto own = fs::perms::owner_read | fs::perms::owner_write;
  for (const auto mode : {own, own | fs::perms::group_read | fs::perms::group_write}) {
    const std::string path = folder.write("a.npy", "old");
    fs::permissions(path, mode);
    test_util::save_npy(path, {1}, std::vector<float>(1));
    EXPECT_EQ(fs::status(path).permissions(), mode);
  }
}

TEST_F(Npy, RefusesAnOutputThatIsAnOpenStream) {
  const std::string log = folder.write("log", "earlier lines");
  const int descriptor = open(log.c_str(), O_WRONLY | O_APPEND);
  const int own_stdout = dup(STDOUT_FILENO);
  ASSERT_TRUE(descriptor >= 0 && own_stdout >= 0);
  const std::string by_number = output_refusal(test_util::concat("/dev/fd/", descriptor));
  dup2(descriptor, STDOUT_FILENO);
  const std::string by_own_name = output_refusal(log);
  const std::string unchecked = support::thrown<UsageError>(
      [] { test_util::save_npy("/dev/stdout", {1}, std::vector<float>(1)); });
  dup2(own_stdout, STDOUT_FILENO);
  close(own_stdout);
  close(descriptor);

  EXPECT_THAT((std::vector{by_number, by_own_name, unchecked}),
              testing::Each(HasSubstr("open streams")));
  EXPECT_EQ(support::read_file(log), "earlier lines");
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
