// The log's reader orders and writes records, and survives a buffer in any state.

#include <cstdint>
#include <cstdio>
#include <string>

#include "support/host_log.h"
#include "support/host_support.h"
#include "test_util/capture.h"

namespace {

using namespace warpbook::detail;
using support::HostLog;

// A definition of 2 units, then a record of 2 for each number.
HostLog numbers(std::uint32_t count) {
  HostLog log;
  log.define("%u\n");
  for (std::uint32_t i = 0; i < count; ++i) log.add({log_is_whole, 0, 0, 0}, i);
  return log;
}

TEST(LogContents, SortsByTagBlockThreadAndCall) {
  HostLog log = numbers(0);
  std::uint32_t number = 0;
  const auto add = [&](std::uint32_t tag, std::uint64_t block, unsigned thread) {
    log.add({log_is_whole, 0, tag, block << log_thread_bits | thread}, number++);
  };
  add(~0U, 0, 0);
  add(1, std::uint64_t{1} << 40U, 7);
  add(1, 1, 0);
  add(1, 0, 1023);
  add(1, 1, 0);
  warpbook::LogContents contents = log.read();
  contents.sort();
  EXPECT_EQ(contents.text(), "3\n2\n4\n1\n0\n");
  EXPECT_EQ(contents.record(0).thread, 1023U);
  EXPECT_EQ(contents.record(3).block, std::uint64_t{1} << 40U);
}

TEST(LogContents, KeepsCallsInOrderWhenSeveralThreadsSort) {
  constexpr std::uint32_t count = 600000;
  HostLog log = numbers(0);
  std::string expected[3];
  for (std::uint32_t i = 0; i < count; ++i) {
    log.add({log_is_whole, 0, 0, i % 3}, i);
    expected[i % 3] += std::to_string(i) + '\n';
  }
  warpbook::LogContents contents = log.read();
  contents.sort();
  EXPECT_TRUE(contents.text() == expected[0] + expected[1] + expected[2]);
}

TEST(LogContents, WritesEveryPieceInOrder) {
  for (const std::uint32_t count : {0, 1, 16384, 16385, 400000}) {
    std::string expected;
    for (std::uint32_t i = 0; i < count; ++i) expected += std::to_string(i) + '\n';
    bool is_written = false;
    const std::string text =
        test_util::capture_stdout([&] { is_written = numbers(count).read().write(stdout); });
    EXPECT_TRUE(is_written && text == expected) << count;
  }
}

TEST(LogContents, WritesALastLineOnWhatIsMissing) {
  const warpbook::LogContents contents = numbers(1).read(3);
  EXPECT_EQ(test_util::capture_stdout([&] { static_cast<void>(contents.write(stdout)); }),
            "0\nwarpbook log: incomplete: 3 records dropped, 0 bytes unreadable; "
            "8480 bytes would hold every record\n");
}

TEST(LogContents, SaysWhenTheFileIsFull) {
  for (const std::uint32_t count : {1, 100000}) {
    std::FILE* const full = std::fopen("/dev/full", "w");
    ASSERT_NE(full, nullptr);
    EXPECT_FALSE(numbers(count).read().write(full));
    std::fclose(full);
  }
}

TEST(LogContents, StepsOverCallsThatAFaultStopped) {
  HostLog log = numbers(5);
  log.units[4] = log.units[5] = {};  // Only reserved.
  log.units[8].x &= ~log_is_whole;   // Begun.
  log.units.insert(log.units.end(), 2, uint4{});
  EXPECT_EQ(log.read().text(), "0\n2\n4\n");
  EXPECT_EQ(log.read().unreadable_bytes(), 96U);
  EXPECT_EQ(log.read(1).unreadable_bytes(), 64U) << "a full buffer's tail is no damage";
}

TEST(LogContents, NeverPassesOnAFormatThatNoCallCouldHave) {
  HostLog log;
  log.define("%n");
  log.add({log_is_whole, 0, 0, 0}, std::uint64_t{1});
  log.add({log_is_whole, 1, 0, 0}, std::uint64_t{1});  // Its slot was never defined.
  EXPECT_EQ(log.read().size(), 0U);
  EXPECT_EQ(log.read().unreadable_bytes(), 96U);
}

// The kernel that is being debugged may well write where it should not.
TEST(LogContents, ReportsEachRecordLostToAStrayWrite) {
  HostLog whole;
  whole.define("%s %lld %g\n");
  for (std::uint64_t i = 0; i < 20; ++i) {
    whole.add({log_is_whole, 0, 0, i}, measure("a few words", not_given), i, i);
  }

  test_util::Random random(1);
  for (int round = 0; round < 20000; ++round) {
    HostLog log = whole;
    uint4& unit = log.units[random.below(log.units.size())];
    unsigned* const words[] = {&unit.x, &unit.y, &unit.z, &unit.w};
    const unsigned values[] = {0, ~0U, random.value<unsigned>(),
                               static_cast<unsigned>(random.below(9))};
    unsigned& word = *words[random.below(4)];
    word = values[random.below(4)];
    const warpbook::LogContents contents = log.read();
    ASSERT_LT(contents.text().size(), 2000U) << round;
    ASSERT_TRUE(contents.size() == 20 || contents.unreadable_bytes() > 0) << round;
  }
}

}  // namespace
