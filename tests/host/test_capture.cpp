#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string>

#include "support/host_support.h"
#include "test_util/capture.h"

namespace {

using test_util::capture_stdout;

TEST(Capture, RestoresStdoutAfterAnException) {
  const auto print_and_throw = [] {
    std::printf("inside");
    throw std::runtime_error("stop");
  };
  const std::string outside = capture_stdout([&] {
    EXPECT_THROW(capture_stdout(print_and_throw), std::runtime_error);
    std::printf("after");
  });
  EXPECT_EQ(outside, "after");
}

TEST(Capture, LeavesBufferedTextOnItsOwnSide) {
  std::string inside;
  const std::string outside = capture_stdout([&] {
    std::printf("before ");
    inside = capture_stdout([] { std::cout << "inside"; });
    std::printf("after");
  });
  EXPECT_EQ(inside, "inside");
  EXPECT_EQ(outside, "before after");
}

TEST(Capture, TakesNothingOrFarMoreThanAPipeHolds) {
  EXPECT_EQ(capture_stdout([] {}), "");
  const std::string text(std::size_t{1} << 24U, 'x');
  EXPECT_TRUE(capture_stdout([&] { std::cout << text; }) == text);
}

}  // namespace
