// warpbook::LogContents: a log's records on the host, as read_log() in log_buffer.h delivers them.
//
// They start in the order in which they took their space, which keeps each thread's own in order.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <future>
#include <stdexcept>
#include <string>
#include <utility>

#include "warpbook/detail/log/layout.h"
#include "warpbook/detail/log/records.h"
#include "warpbook/detail/log/threads.h"

namespace warpbook {

struct LogRecord {
  std::uint32_t tag;
  std::uint64_t block;  // Both are linear indices, with x counted fastest.
  std::uint32_t thread;
  std::string text;
};

class LogContents {
 public:
  LogContents() = default;
  explicit LogContents(detail::LogCopy copy) : copy_(std::move(copy)), records_(copy_) {}

  [[nodiscard]] std::size_t size() const { return records_.size(); }

  // How many records found no space.
  [[nodiscard]] std::uint64_t dropped() const { return copy_.dropped; }

  // The least size of buffer that would have held every record.
  [[nodiscard]] std::uint64_t needed_bytes() const {
    return sizeof(detail::LogHeader) + copy_.reserved_units * detail::log_unit_bytes;
  }

  // Space that holds no whole record: a fault stopped a call, or a stray write hit the buffer.
  [[nodiscard]] std::uint64_t unreadable_bytes() const {
    return records_.unreadable_units() * detail::log_unit_bytes;
  }

  [[nodiscard]] bool is_complete() const { return dropped() == 0 && unreadable_bytes() == 0; }

  // By tag, then block, thread and call. Launches that may overlap need tags of their own for that
  // order to be the same on every run.
  void sort() {
    using detail::StoredRecord;
    const auto is_earlier = [](StoredRecord a, StoredRecord b) {
      return std::pair(a.tag(), a.thread_id()) < std::pair(b.tag(), b.thread_id());
    };
    detail::in_parallel(
        records_.data(), records_.data() + size(),
        [=](auto* first, auto* last) { std::stable_sort(first, last, is_earlier); },
        [=](auto* first, auto* middle, auto* last) {
          std::inplace_merge(first, middle, last, is_earlier);
        });
  }

  [[nodiscard]] LogRecord record(std::size_t index) const {
    if (index >= size()) throw std::out_of_range("warpbook::LogContents has no such record");
    const detail::StoredRecord stored = records_.data()[index];
    const auto thread =
        static_cast<std::uint32_t>(stored.thread_id() % (1U << detail::log_thread_bits));
    return {stored.tag(), stored.thread_id() >> detail::log_thread_bits, thread,
            records_.text(index, index + 1)};
  }

  // Of all the records.
  [[nodiscard]] std::string text() const { return records_.text(0, size()); }

  // Writes that text, then a line on whatever is missing, and flushes. Other threads make the next
  // chunks meanwhile. Returns false if the file did not take it all.
  [[nodiscard]] bool write(std::FILE* file) const {
    constexpr std::size_t chunk = 16384;
    const std::size_t lead = detail::reader_threads();
    std::deque<std::future<std::string>> chunks;
    for (std::size_t first = 0; first < size() || !chunks.empty(); chunks.pop_front()) {
      for (; first < size() && chunks.size() < lead; first += chunk) {
        const std::size_t end = std::min(first + chunk, size());
        chunks.push_back(std::async([this, first, end] { return records_.text(first, end); }));
      }
      const std::string text = chunks.front().get();
      if (std::fwrite(text.data(), 1, text.size(), file) != text.size()) return false;
    }
    return std::fputs(missing().c_str(), file) >= 0 && std::fflush(file) == 0;
  }

 private:
  [[nodiscard]] std::string missing() const {
    if (is_complete()) return "";
    return "warpbook log: incomplete: " + std::to_string(dropped()) + " records dropped, " +
           std::to_string(unreadable_bytes()) + " bytes unreadable; " +
           std::to_string(needed_bytes()) + " bytes would hold every record\n";
  }

  detail::LogCopy copy_;
  detail::RecordList records_;
};

}  // namespace warpbook
