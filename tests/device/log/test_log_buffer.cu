// A full log drops whole records, counts them exactly, and knows the size that holds them all.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "device/log/logged.cuh"
#include "support/guarded.h"
#include "support/refusal.h"
#include "support/suite.h"
#include "test_util.h"
#include "warpbook/log.cuh"

namespace {

using test_util::concat;
using test_util::expect_equal;
using warpbook::Log;
using warpbook::log_overhead_bytes;
using Lines = std::vector<std::string>;

// Records of several sizes, and a second format that only the last threads use.
__global__ void log_mixed(Log log, int threads) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;
  WARPBOOK_LOG(log, "%d %.*s\n", thread, thread % 41,
               "the quick brown fox jumps over the lazy dog");
  if (thread >= threads / 2) WARPBOOK_LOG(log, "again %d\n", thread);
}

Lines mixed_lines(int threads) {
  const std::string words = "the quick brown fox jumps over the lazy dog";
  Lines lines;
  for (int thread = 0; thread < threads; ++thread) {
    lines.push_back(concat(thread, ' ', words.substr(0, thread % 41)));
    if (thread >= threads / 2) lines.push_back(concat("again ", thread));
  }
  return lines;
}

// From no room up to the size that it asks for, in steps that need not be whole units.
void check_capacities(int threads, std::size_t step) {
  Lines all = mixed_lines(threads);
  std::sort(all.begin(), all.end());
  const auto launch = [&](Log log) { log_mixed<<<threads / 100 + 1, 100>>>(log, threads); };
  const std::size_t needed = log_test::logged_by(launch, 1U << 24U).needed_bytes();

  std::vector<std::size_t> sizes = {needed - 1, needed};
  for (std::size_t bytes = log_overhead_bytes; bytes < needed; bytes += step) {
    sizes.push_back(bytes);
  }
  for (const std::size_t bytes : sizes) {
    const support::Guarded<std::byte> buffer(bytes, 16);
    Log log;
    WARPBOOK_CHECK(warpbook::open_log(&log, buffer.data(), bytes));
    launch(log);
    const warpbook::LogContents contents = log_test::read(log);
    static_cast<void>(buffer.to_host());

    const std::string in_bytes = concat(" in ", bytes, " bytes");
    expect_equal("kept and dropped records" + in_bytes, contents.size() + contents.dropped(),
                 all.size());
    expect_equal("needed bytes" + in_bytes, contents.needed_bytes(), needed);
    expect_equal("whether any is dropped" + in_bytes, contents.dropped() > 0, bytes < needed);
    Lines kept = test_util::split_lines(contents.text());
    std::sort(kept.begin(), kept.end());
    test_util::expect("each kept line is whole" + in_bytes,
                      kept.size() == contents.size() &&
                          std::includes(all.begin(), all.end(), kept.begin(), kept.end()));
  }
}

__global__ void log_three_integers(Log log) { WARPBOOK_LOG(log, "%d %d %d\n", 1, 2, 3); }

template <class Buffer>
void check_record_size() {
  const auto needed = [](int threads) {
    return log_test::logged_by<Buffer>([&](Log log) { log_three_integers<<<1, threads>>>(log); })
        .needed_bytes();
  };
  expect_equal<std::uint64_t>("the bytes of 100 more records", needed(101) - needed(1), 3200);
}

// As if the program held a call with each of these formats: "N: %d\n".
__global__ void log_many_formats(Log log) {
  char text[] = "0000: %d\n";
  for (unsigned digit = 4, rest = blockIdx.x; digit-- > 0; rest /= 10) text[digit] += rest % 10;
  const std::uint64_t key = test_util::random_word(0, blockIdx.x) << 2U | 2U;
  const warpbook::detail::LogFormat format{key, warpbook::detail::measure(text, -1)};
  warpbook::detail::append(warpbook::detail::LogBuffer::of(log), 0, format, threadIdx.x);
}

void check_more_formats_than_slots() {
  constexpr int formats = warpbook::detail::log_format_slots + 100;
  Lines lines;
  for (int format = 0; format < formats; ++format) {
    for (int thread = 0; thread < 3; ++thread) {
      lines.push_back(concat(10000 + format, ": ", thread).substr(1));
    }
  }
  log_test::expect_lines(
      log_test::logged_by([](Log log) { log_many_formats<<<formats, 3>>>(log); }), lines);
}

void check_refusals() {
  constexpr std::size_t bytes = log_overhead_bytes;
  const test_util::DeviceBuffer<std::byte> buffer(bytes + 8);
  std::vector<uint4> pageable(bytes / sizeof(uint4));
  Log log;
  warpbook::LogContents contents;
  using support::expect_refused;
  expect_refused("a null log", warpbook::open_log(nullptr, buffer.data(), bytes));
  expect_refused("a null buffer", warpbook::open_log(&log, nullptr, bytes));
  expect_refused("a small buffer", warpbook::open_log(&log, buffer.data(), bytes - 1));
  expect_refused("a misaligned buffer", warpbook::open_log(&log, buffer.data() + 8, bytes));
  expect_refused("pageable memory", warpbook::open_log(&log, pageable.data(), bytes));
  expect_refused("clearing a log that is not open", warpbook::clear_log(log));
  expect_refused("reading a log that is not open", warpbook::read_log(log, &contents));
}

}  // namespace

int main(int argc, char** argv) {
  support::Suite suite("Checks what WARPBOOK_LOG does with too little room.");
  suite.add("capacities/one_thread", [] { check_capacities(1, 7); });
  suite.add("capacities/two_warps", [] { check_capacities(43, 16); });
  suite.add("capacities/many_blocks", 100000, [] { check_capacities(100000, 1000003); });
  suite.add("record_size/device_memory", check_record_size<test_util::DeviceBuffer<std::byte>>);
  suite.add("record_size/pinned_memory", check_record_size<test_util::PinnedBuffer<std::byte>>);
  suite.add("more_formats_than_slots", check_more_formats_than_slots);
  suite.add("refusals", check_refusals);
  return suite.run(argc, argv);
}
