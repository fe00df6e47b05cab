// The log's text equals snprintf's, for formats and values drawn at random.

#include <clocale>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cwchar>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "support/host_log.h"
#include "support/host_support.h"

namespace {

using namespace warpbook::detail;

// It passes every flag to every conversion, and so also compares what C leaves to the library.
class RandomCalls {
 public:
  explicit RandomCalls(std::uint64_t seed) : random_(seed) {}

  void check_one() {
    switch (random_.below(14)) {
      case 0:
        return integer<signed char>("hh");
      case 1:
        return integer<short>("h");
      case 2:
        return check<LogType::int32>(pick({"hhd", "hhu", "hd", "hx"}), any<int>());
      case 3:
        return integer<int>("");
      case 4:
        return integer<long>("l");
      case 5:
        return integer<long long>("ll");
      case 6:
        return integer<std::ptrdiff_t>(pick({"j", "z", "t"}));
      case 7:
        return check<LogType::real>(real_letter(), any<float>());
      case 8:
        return check<LogType::real>(pick({"", "l"}) + real_letter(), any<double>());
      case 9:
        return check<LogType::real>('L' + real_letter(), static_cast<long double>(any<double>()));
      case 10:
        return check<LogType::int32>("c", any<char>());
      case 11:
        return check<LogType::pointer>("p", random_.below(4) == 0 ? nullptr : &random_);
      case 12:
        return check<LogType::string>("s",
                                      support::random_text(random_, "ab %dn\n\xC3", 200).c_str());
      default:
        return random_.below(2) == 0
                   ? check<LogType::wide_string>("ls", &L"wide αβγ 漢字"[random_.below(12)])
                   : check<LogType::int32>("lc",
                                           static_cast<std::wint_t>(L"aβ漢"[random_.below(3)]));
    }
  }

 private:
  std::string pick(const std::vector<std::string>& choices) {
    return choices[random_.below(choices.size())];
  }

  std::string real_letter() { return {"fFeEgGaA"[random_.below(8)]}; }

  // Any bits, a small value, or one of the type's extremes.
  template <class T>
  T any() {
    using Limits = std::numeric_limits<T>;
    const std::uint64_t bits = random_.bits();
    T value{};
    std::memcpy(&value, &bits, sizeof(T));
    const T choices[] = {value,
                         value,
                         static_cast<T>(static_cast<std::int16_t>(bits) / T{100}),
                         0,
                         Limits::lowest(),
                         Limits::max(),
                         Limits::infinity(),
                         Limits::quiet_NaN()};
    return choices[random_.below(8)];
  }

  template <class Signed>
  void integer(const std::string& length) {
    constexpr LogType type = sizeof(Signed) == 8 ? LogType::int64 : LogType::int32;
    if (random_.below(2) == 0) return check<type>(length + pick({"d", "i"}), any<Signed>());
    check<type>(length + pick({"u", "o", "x", "X"}), any<std::make_unsigned_t<Signed>>());
  }

  std::string plain_text() { return pick({"", " ", "%%", "100%%d", "é\n", "l", ".5*"}); }

  // Between two other conversions, which show that it used just its own arguments.
  template <LogType Type, class T>
  void check(const std::string& ending, T value) {
    const bool is_bare = random_.below(4) == 0;
    const std::string flags = is_bare ? "" : support::random_text(random_, "-+ #0", 3);
    const std::string width = is_bare ? "" : pick({"", "", "1", "9", "140", "*"});
    const std::string precision = is_bare ? "" : pick({"", "", ".", ".0", ".3", ".017", ".*"});
    std::string format = plain_text() + "%s";
    format += plain_text() + '%' + flags + width + precision + ending;
    format += plain_text() + "%d";
    const int first = static_cast<int>(random_.below(41)) - 20;
    const int second = static_cast<int>(random_.below(24)) - 4;
    if (width == "*" && precision == ".*") {
      return compare<Type>(format, value, second, first, second);
    }
    if (width == "*") return compare<Type>(format, value, 0, first);
    if (precision == ".*") return compare<Type>(format, value, second, second);
    compare<Type>(format, value, 0);
  }

  template <LogType Type, class T, class... Stars>
  static void compare(const std::string& format, T value, int star_precision, Stars... stars) {
    constexpr std::size_t given = 3 + sizeof...(Stars);
    const Signature<given> signature(format);
    ASSERT_EQ(signature.error, FormatError::none) << format;
    ASSERT_EQ(signature.count, given) << format;
    ASSERT_EQ(signature.arguments[given - 2].type, Type) << format;
    const int precision = signature.arguments[given - 2].precision;

    support::HostLog log;
    log.define(format);
    log.add({log_is_whole, 0, 0, 0}, to_stored<LogType::string>("first", not_given),
            to_stored<LogType::int32>(stars, not_given)...,
            to_stored<Type>(value, precision == from_argument ? star_precision : precision),
            to_stored<LogType::int32>(-77, not_given));

    char expected[1000];
    const int size =
        std::snprintf(expected, sizeof(expected), format.c_str(), "first", stars..., value, -77);
    ASSERT_EQ(log.read().text(), std::string(expected, size)) << format;
  }

  test_util::Random random_;
};

TEST(LogText, EqualsSnprintf) {
  ASSERT_NE(std::setlocale(LC_CTYPE, "C.UTF-8"), nullptr);
  for (std::uint64_t seed = 0; seed < 50000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomCalls(seed).check_one();
  }
  std::setlocale(LC_CTYPE, "C");
}

TEST(LogText, KeepsAConversionThatSnprintfCannotMake) {
  support::HostLog log;
  log.define("[%5ls] %d");
  log.add({log_is_whole, 0, 0, 0}, to_stored<LogType::wide_string>(L"漢", not_given),
          std::uint32_t{1});
  EXPECT_EQ(log.read().text(), "[%5ls] 1");
}

TEST(LogFormat, NamesWhatIsWrong) {
  const auto expect = [](FormatError error, const std::vector<std::string>& formats) {
    for (const std::string& format : formats) {
      EXPECT_EQ(Signature<0>(format).error, error) << format;
    }
  };
  expect(FormatError::none, {"", "%%n", "%2147483647d", "%-+ #0*.*Lf"});
  expect(FormatError::unfinished, {"%", "a%%%", "%-", "%5.", "%ll"});
  expect(FormatError::writes_memory, {"%n", "%d%hhn", "%-5ln"});
  expect(FormatError::huge_number, {"%2147483648d", "%.99999999999999999999999f"});
  expect(FormatError::unknown, {"%y", "%5%", "%1$d", "%'d", "%m", "%b", "%Ld", "%hhhd", "%lhd",
                                "%hs", "%lp", "%zf", "%.-3f", "%**d"});
}

// Whatever passes the check may go to snprintf with its arguments, so nothing else may pass.
TEST(LogFormat, AcceptsJustWhatTheGrammarDoes) {
  const auto grammar = testing::MatchesRegex(
      "([^%]|%%|%[-+ #0]*([1-9][0-9]*|\\*)?(\\.([0-9]*|\\*))?"
      "((hh|h|ll|l|j|z|t)?[diouxX]|[lL]?[fFeEgGaA]|l?[cs]|p))*");
  test_util::Random random(1);
  for (int i = 0; i < 50000; ++i) {
    const std::string format = support::random_text(random, "%%%%-0#1*.hlzLdxfcspn$", 7);
    ASSERT_EQ(Signature<0>(format).error == FormatError::none, testing::Value(format, grammar))
        << format;
  }
}

}  // namespace
