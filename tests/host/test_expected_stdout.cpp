#include <string>
#include <utility>
#include <vector>

#include "runner/expected_stdout.h"
#include "support/host_support.h"

namespace {

using testing::HasSubstr;

constexpr const char* with_block = "title\n@@ unordered\na\na\nb\n@@ end\nPASSED\n";

std::string difference(const std::string& output, const std::string& expected = with_block) {
  return runner::describe_difference(output, runner::parse_expected(expected, "x.stdout"));
}

std::string refusal(const std::string& expected) {
  return support::thrown<test_util::UsageError>([&] { difference("", expected); });
}

TEST(ExpectedStdout, FailsAMissingAnExtraAndADuplicatedLine) {
  EXPECT_THAT(difference("title\na\nb\nPASSED\n"), HasSubstr("- \"a\" (expected 2, got 1)"));
  EXPECT_THAT(difference("title\na\na\nb\nPASSED\nc\n"), HasSubstr("+ \"c\" (expected 0, got 1)"));
  EXPECT_THAT(difference("title\na\nb\nb\nPASSED\n"), HasSubstr("+ \"b\" (expected 1, got 2)"));
  EXPECT_THAT(difference(""), HasSubstr("5 missing"));
}

TEST(ExpectedStdout, FailsALineOutOfPlace) {
  EXPECT_THAT(difference("title\na\na\nPASSED\nb\n"), HasSubstr("wrong order from line 2"));
  EXPECT_THAT(difference("b\na\n", "a\nb\n"), HasSubstr("wrong order from line 1"));
  EXPECT_THAT(difference("b\na\n", "@@ unordered\na\n@@ end\n@@ unordered\nb\n@@ end\n"),
              HasSubstr("wrong order"));
}

TEST(ExpectedStdout, ShowsInvisibleDifferences) {
  EXPECT_THAT(difference("a\tb\r\n", "a b\n"), HasSubstr(R"(+ "a\tb\x0d")"));
}

TEST(ExpectedStdout, SaysWhenOnlyWhiteSpaceDiffers) {
  for (const char* expected : {"a \nb\n", "a\nb\n\n\n", "a\n  \nb\n"}) {
    EXPECT_THAT(difference("a\nb\n", expected), HasSubstr("differ only in blank lines"));
  }
  EXPECT_THAT(difference("a\nb\n", "a \nc\n"), testing::Not(HasSubstr("differ only")));
}

TEST(ExpectedStdout, RefusesAMalformedFileWithItsLine) {
  EXPECT_THAT(refusal("a\rb\r"), HasSubstr("CR alone"));
  EXPECT_THAT(refusal("a\n@@ unordered\nb\n"), HasSubstr("x.stdout:2: this block has no"));
  EXPECT_THAT(refusal("@@ end\n"), HasSubstr("x.stdout:1: "));
  EXPECT_THAT(refusal("@@ unordered\n@@ unordered\n@@ end\n"), HasSubstr("x.stdout:2: "));
  EXPECT_THAT(refusal("@@unordered\n"), HasSubstr("is not \"@@ unordered\""));
  EXPECT_THAT(refusal(std::string("\xFF\xFEz\0", 4)), HasSubstr("save it as UTF-8"));
}

TEST(ExpectedStdout, PassesAFileAsEditorsAndCheckoutsLeaveIt) {
  for (const char* expected :
       {with_block, "title\r\n@@ unordered\r\na\r\na\r\nb\r\n@@ end\r\nPASSED\r\n",
        "\xEF\xBB\xBFtitle\n@@ unordered \na\na\nb\n@@ end\t\nPASSED"}) {
    EXPECT_EQ(difference("title\nb\na\na\nPASSED\n", expected), "");
  }
  EXPECT_EQ(difference("@@ end\n", "@@ line @@ end\n"), "");
}

struct Script {
  std::string expected;
  std::vector<std::string> output;  // Meets `expected`, with its blocks shuffled.
};

Script random_script(test_util::Random& random) {
  Script script;
  const std::string newline = random.below(2) == 0 ? "\n" : "\r\n";
  for (int part = 0; part < 4; ++part) {
    const bool unordered = random.below(2) == 0;
    const std::size_t first = script.output.size();
    if (unordered) script.expected += "@@ unordered" + newline;
    for (std::uint64_t left = 1 + random.below(4); left > 0; --left) {
      const std::string line = support::random_text(random, "ab@ \t", 3);
      script.expected.append(line.rfind("@@", 0) == 0 ? "@@ line " : "").append(line + newline);
      script.output.push_back(line);
      if (!unordered) continue;
      std::swap(script.output.back(),
                script.output[first + random.below(script.output.size() - first)]);
    }
    if (unordered) script.expected += "@@ end" + newline;
  }
  return script;
}

TEST(ExpectedStdoutProperty, ShuffledBlocksPassAndAnyEditFails) {
  test_util::Random random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    const Script script = random_script(random);
    const auto check = [&](const std::vector<std::string>& lines) {
      return difference(test_util::detail::join(lines, "\n") + "\n", script.expected);
    };
    ASSERT_EQ(check(script.output), "") << script.expected;

    const std::size_t victim = random.below(script.output.size());
    auto edited = script.output;
    edited.push_back(script.output[victim]);
    ASSERT_NE(check(edited), "") << script.expected;
    edited = script.output;
    edited[victim] += ' ';
    ASSERT_NE(check(edited), "") << script.expected;
    edited.erase(edited.begin() + static_cast<std::ptrdiff_t>(victim));
    ASSERT_NE(check(edited), "") << script.expected;
  }
}

}  // namespace
