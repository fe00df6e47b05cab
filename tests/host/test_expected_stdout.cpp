#include <string>
#include <utility>
#include <vector>

#include "runner/expected_stdout.h"
#include "runner/rewrite_stdout.h"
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

std::string rewritten(const std::string& old, const std::string& output) {
  return runner::rewrite_expected(output, runner::parse_expected(old, "x.stdout"));
}

TEST(Rewrite, ABlockFollowsItsLines) {
  const std::string old = "2 threads\n@@ unordered\nthread 1\nthread 0\n@@ end\nPASSED\n";
  EXPECT_EQ(rewritten(old, "3 threads\nthread 2\nthread 0\nthread 1\nnew line\nPASSED\n"),
            "3 threads\n@@ unordered\nthread 1\nthread 0\nthread 2\n@@ end\nnew line\nPASSED\n");
  EXPECT_EQ(rewritten(old, "Lanes:\nlane b\nlane a\nPASSED\n"),
            "Lanes:\n@@ unordered\nlane a\nlane b\n@@ end\nPASSED\n");
  EXPECT_EQ(rewritten(old, "0 threads\nPASSED\n"), "0 threads\nPASSED\n");
}

TEST(Rewrite, ALineThatStartsAsThoseOfABlockJoinsIt) {
  EXPECT_EQ(rewritten("@@ unordered\nt0 0x1f\nt1 0xab\n@@ end\nPASSED\n",
                      "t1 0xee\nt0 0x2f\nt0 max 4\nPASSED\n"),
            "@@ unordered\nt0 0x2f\nt1 0xee\nt0 max 4\n@@ end\nPASSED\n");
}

TEST(Rewrite, NeighbouringBlocksStayApart) {
  EXPECT_EQ(rewritten("@@ unordered\n0 0\n0 1\n@@ end\n@@ unordered\n1 0\n1 1\n@@ end\n",
                      "@@\n0 1\n0 0\n1 1\n1 2\n1 0\n"),
            "@@ line @@\n@@ unordered\n0 0\n0 1\n@@ end\n@@ unordered\n1 0\n1 1\n1 2\n@@ end\n");
}

TEST(Rewrite, PropertyTheOutputMatchesWhatIsWritten) {
  test_util::Random random(5);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string old;
    for (auto parts = random.below(4); parts > 0; --parts) {
      const std::string lines = support::random_text(random, "ab1\n", 9) + '\n';
      old += random.below(2) == 0 ? lines : "@@ unordered\n" + lines + "@@ end\n";
    }
    const std::string output = support::random_text(random, "ab12@ \n\n", 40);
    const auto expected = runner::parse_expected(rewritten(old, output), "x.stdout");
    ASSERT_EQ(runner::describe_difference(output, expected), "") << old << output;
  }
}

}  // namespace
