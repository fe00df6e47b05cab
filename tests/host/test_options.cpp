#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/host_support.h"
#include "test_util/format.h"
#include "test_util/inputs.h"
#include "test_util/options.h"

namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

struct Values {
  std::uint64_t size = 7;
  int blocks = 2;
  bool graph = false;
  std::string op = "sum";
  std::string input;
  std::optional<long double> low;
  std::optional<int> axis;
  std::vector<double> levels;
};

Values parse(const Words& words) {
  Values values;
  test_util::Options options;
  options.add_number("--size", values.size, "");
  options.add_number("--blocks", values.blocks, "", 1);
  options.add_switch("--graph", values.graph, "");
  options.add_alias("--g", "--graph");
  options.add_choice("--op", values.op, "", {"sum", "min"});
  options.add_text("--input", values.input, "", "FILE");
  options.add_real("--low", values.low, "");
  options.add_reals("--levels", values.levels, "");
  options.add_signed("--axis", values.axis, "");
  options.add_conflict("--input", {"--size"});
  options.parse(words);
  return values;
}

std::string refusal(const Words& words) {
  return support::thrown<test_util::UsageError>([&] { parse(words); });
}

TEST(Options, ReadAnySignedNumberAndNothingElse) {
  EXPECT_FALSE(parse({}).axis.has_value());
  for (const int number : test_util::random_values<int>(1000, 1)) {
    EXPECT_EQ(parse({"--axis", std::to_string(number)}).axis, number);
  }
  for (const std::string text : {"-", "--1", "+1", "1.0", "-1x", "2147483648", "-2147483649"}) {
    EXPECT_THAT(refusal({"--axis=" + text}), HasSubstr("is not a whole number from -2147483648"));
  }
}

TEST(Options, RefuseAnythingButDigitsAsANumber) {
  for (const std::string text : {"1e6", "12x", "abc", "-1", "+1", " 1", "1 ", "0x10", "1.0",
                                 "1,000", "18446744073709551616"}) {
    EXPECT_THAT(refusal({"--size", text}),
                HasSubstr("--size: \"" + text + "\" is not a whole number from 0 to 1844"));
  }
}

TEST(Options, RefuseARealThatIsNotFiniteOrHasJunk) {
  for (const std::string text : {"nan", "inf", "1e999", "0,5", "1.5x", "-", "1 "}) {
    EXPECT_THAT(refusal({"--low", text}), HasSubstr('"' + text + "\" is not a finite number"));
  }
}

TEST(Options, ReadARealAsTheDoubleOrTheIntegerThatWasPrinted) {
  test_util::Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const double real =
        std::ldexp(random.value<double>(), static_cast<int>(random.below(150)) - 100);
    const auto whole = random.value<std::int64_t>();
    const auto natural = random.value<std::uint64_t>();
    EXPECT_EQ(parse({"--low", test_util::exact_digits(real)}).low, real);
    EXPECT_EQ(parse({"--low", std::to_string(whole)}).low, static_cast<long double>(whole));
    EXPECT_EQ(parse({"--low", std::to_string(natural)}).low, static_cast<long double>(natural));
  }
  EXPECT_EQ(parse({"--low=18446744073709551616"}).low, 0x1p64L);
  EXPECT_EQ(parse({"--low=1e23"}).low, 1e23);
}

TEST(Options, RefuseANumberOutsideItsRange) {
  EXPECT_THAT(refusal({"--blocks=0"}), HasSubstr("from 1 to 2147483647"));
  EXPECT_THAT(refusal({"--blocks=4294967297"}), HasSubstr("from 1 to 2147483647"));
}

TEST(Options, RefuseWhatIsNotAFlagAndListTheFlags) {
  for (const std::string word : {"--siez=1", "--siz", "-size", "12", "", "=", "--"}) {
    EXPECT_THAT(refusal({word}), HasSubstr("; the flags are --size, --blocks, --graph"));
  }
}

TEST(Options, RefuseAMissingOrUnwantedValue) {
  EXPECT_EQ(refusal({"--size"}), "--size needs a value: --size N");
  EXPECT_EQ(refusal({"--input="}), "--input needs a value: --input FILE");
  EXPECT_EQ(
      refusal({"--input", "--graph"}),
      "--input needs a value: --input FILE; if \"--graph\" is that value, write --input=--graph");
  EXPECT_THAT(refusal({"--input", "--a b;c"}), HasSubstr("write '--input=--a b;c'"));
  EXPECT_EQ(refusal({"--graph=0"}), "--graph takes no value");
  EXPECT_EQ(refusal({"--op=Sum"}), "--op: \"Sum\" is not one of sum, min");
}

TEST(Options, RefuseAFlagThatWouldBeIgnored) {
  EXPECT_THAT(refusal({"--size=1", "--size=2"}), HasSubstr("--size is given twice"));
  EXPECT_THAT(refusal({"--size=1", "--input=a"}), HasSubstr("--input cannot be used with --size"));
}

TEST(Options, KeepDefaultsAndTakeEachKindOfValue) {
  EXPECT_EQ(parse({}).size, 7);
  EXPECT_FALSE(parse({}).graph);
  EXPECT_EQ(parse({"--size=4294967297"}).size, 4294967297);
  EXPECT_EQ(parse({"--size", "010"}).size, 10);
  EXPECT_TRUE(parse({"--g"}).graph);
  EXPECT_EQ(parse({"--op", "min"}).op, "min");
  EXPECT_EQ(parse({"--input=--a=b c"}).input, "--a=b c");
}

TEST(OptionsProperty, EveryNumberReadsBackInBothSpellings) {
  test_util::Random random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const std::uint64_t bits = random.bits();
    const std::uint64_t number = bits >> random.below(64);
    ASSERT_EQ(parse({"--size", std::to_string(number)}).size, number);
    ASSERT_EQ(parse({"--size=" + std::to_string(number)}).size, number);
  }
}

TEST(OptionsProperty, AListReadsBackWithAnySpacesAndNoEmptyItem) {
  test_util::Random random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<double> numbers(1 + random.below(5));
    std::string text;
    for (double& number : numbers) {
      number = static_cast<double>(random.below(200)) / 8 - 10;
      text += test_util::concat(text.empty() ? "" : ",", std::string(random.below(2), ' '), number,
                                std::string(random.below(2), ' '));
    }
    EXPECT_EQ(parse({"--levels", text}).levels, numbers) << text;
    for (const std::string& bad : {text + ",", "," + text, text + ", ,1"}) {
      EXPECT_THAT(refusal({"--levels", bad}), HasSubstr("a comma too many"));
    }
  }
}

TEST(OptionsProperty, TextIsANumberOnlyIfItIsAllDigits) {
  test_util::Random random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const std::string text = support::random_text(random, "01234567890123456789-+ex. =\xFF", 6);
    if (!text.empty() && text.find_first_not_of("0123456789") == std::string::npos) {
      ASSERT_EQ(parse({"--size=" + text}).size, std::stoull(text));
    } else {
      ASSERT_THAT(refusal({"--size=" + text}), testing::StartsWith("--size"));
    }
  }
}

}  // namespace
