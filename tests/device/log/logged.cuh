// A log in a buffer of its own, for the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/suite.h"
#include "test_util.h"
#include "warpbook/log.cuh"

namespace log_test {

inline warpbook::LogContents read(const warpbook::Log& log) {
  support::finish_kernels();
  warpbook::LogContents contents;
  WARPBOOK_CHECK(warpbook::read_log(log, &contents));
  test_util::expect_equal<std::uint64_t>("unreadable bytes", contents.unreadable_bytes(), 0);
  return contents;
}

// All that the kernels of `launch(log)` log, sorted. Nothing may be dropped.
template <class Buffer = test_util::DeviceBuffer<std::byte>, class Launch>
warpbook::LogContents logged_by(const Launch& launch, std::size_t bytes = 1U << 21U) {
  const Buffer buffer(bytes);
  warpbook::Log log;
  WARPBOOK_CHECK(warpbook::open_log(&log, buffer.data(), bytes));
  support::finish_kernels();  // The launch may be on any stream.
  launch(log);
  warpbook::LogContents contents = read(log);
  test_util::expect_equal<std::uint64_t>("dropped records", contents.dropped(), 0);
  contents.sort();
  return contents;
}

inline void expect_lines(const warpbook::LogContents& contents,
                         const std::vector<std::string>& lines,
                         test_util::Place place = test_util::Place::here()) {
  test_util::expect_equal("lines", test_util::split_lines(contents.text()), lines, place);
}

}  // namespace log_test
