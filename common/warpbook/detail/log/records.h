// Finds the whole records in a copy of a log's buffer, whatever state a kernel left it in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "warpbook/detail/log/layout.h"
#include "warpbook/detail/log/text.h"
#include "warpbook/detail/log/threads.h"

namespace warpbook::detail {

// What is copied out of a buffer.
struct LogCopy {
  std::uint64_t reserved_units = 0;
  std::uint64_t dropped = 0;
  std::uint64_t units = 0;  // Those of the reserved that the buffer has.
  std::unique_ptr<std::uint32_t[]> words;
};

// Left uninitialised by new[], so that zeroed_array() makes the first writes.
struct StoredRecord {
  std::uint32_t* words;

  [[nodiscard]] std::uint64_t units() const { return words[log_size] & log_max_units; }
  [[nodiscard]] std::uint32_t tag() const { return words[log_tag]; }
  [[nodiscard]] std::uint64_t thread_id() const {
    return words[log_thread_id] | std::uint64_t{words[log_thread_id + 1]} << 32U;
  }
  [[nodiscard]] ArgumentReader arguments() const {
    return {words + log_arguments, words + units() * log_unit_words};
  }
};

// It points into the copy, where it replaces each record's slot by the index of its TextMaker.
class RecordList {
 public:
  RecordList() = default;

  explicit RecordList(LogCopy& copy)
      : records_(zeroed_array<StoredRecord>(copy.units / min_units)) {
    std::vector<std::optional<std::uint32_t>> maker_of_slot(log_no_slot + 1);
    std::uint64_t end_of_writes = 0;
    std::uint64_t read_units = 0;
    for (std::uint64_t first = 0; first < copy.units;) {
      const StoredRecord record{&copy.words[first * log_unit_words]};
      const bool is_record = record.units() >= min_units && record.units() <= copy.units - first;
      if (is_record && take(record, maker_of_slot)) read_units += record.units();
      first += is_record ? record.units() : 1;  // Space that was never written is still zeros.
      if (record.words[log_size] != 0) end_of_writes = first;
    }
    // A full buffer ends in zeros, where the first dropped record would have begun.
    unreadable_units_ =
        (copy.units < copy.reserved_units ? end_of_writes : copy.units) - read_units;
  }

  [[nodiscard]] StoredRecord* data() const { return records_.get(); }
  [[nodiscard]] std::size_t size() const { return records_ ? size_ : 0; }
  [[nodiscard]] std::uint64_t unreadable_units() const { return unreadable_units_; }

  [[nodiscard]] std::string text(std::size_t first, std::size_t end) const {
    std::string text;
    for (std::size_t i = first; i < end; ++i) {
      makers_[records_[i].words[log_slot]].append(text, records_[i].arguments());
    }
    return text;
  }

 private:
  static constexpr std::uint64_t min_units = record_units();

  // Returns whether it could be read.
  bool take(StoredRecord record, std::vector<std::optional<std::uint32_t>>& maker_of_slot) {
    std::uint32_t& slot = record.words[log_slot];
    if ((record.words[log_size] & log_is_whole) == 0 || slot >= maker_of_slot.size()) return false;
    std::optional<std::uint32_t>& maker = maker_of_slot[slot];
    if ((record.words[log_size] & log_is_definition) != 0) {
      maker.reset();
      if (auto parsed = TextMaker::parse(record.arguments().read_string())) {
        maker = static_cast<std::uint32_t>(makers_.size());
        makers_.push_back(*std::move(parsed));
      }
    } else if (maker) {
      slot = *maker;
      records_[size_++] = record;
    }
    return maker.has_value();
  }

  std::unique_ptr<StoredRecord[]> records_;
  std::size_t size_ = 0;
  std::vector<TextMaker> makers_;
  std::uint64_t unreadable_units_ = 0;
};

}  // namespace warpbook::detail
