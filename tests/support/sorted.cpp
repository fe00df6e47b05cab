#include "support/sorted.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "reference/radix_sort.h"

namespace support {
namespace {

// Sorts the rows from `begin` to `end` by their bytes, which makes any order of them the same one.
void normalise(std::vector<Bytes>& table, const std::vector<Column>& columns, int begin, int end) {
  if (end - begin < 2) return;
  std::vector<std::string> rows(end - begin);
  const auto each_cell = [&](const auto& visit) {
    for (int row = begin; row < end; ++row) {
      std::size_t at = 0;
      for (std::size_t c = 0; c < columns.size(); ++c) {
        const std::size_t bytes = columns[c].format.bytes;
        visit(rows[row - begin], at, reinterpret_cast<char*>(&table[c][row * bytes]), bytes);
        at += bytes;
      }
    }
  };
  each_cell([](std::string& row, auto, char* cell, auto bytes) { row.append(cell, bytes); });
  std::sort(rows.begin(), rows.end());
  each_cell([](std::string& row, auto at, char* cell, auto bytes) { row.copy(cell, bytes, at); });
}

}  // namespace

std::uint64_t ordered_bits(const void* key, Format format) {
  const std::uint64_t bits = format.key_bits(key);
  const std::uint64_t sign = format.sign_bit();
  if (format.kind == Format::Kind::unsigned_integer) return bits;
  if (format.kind != Format::Kind::floating) return bits ^ sign;
  return reference::ordered_float_bits(bits, sign);
}

std::vector<std::int64_t> stable_order(const void* keys, int count, Format format, Order order) {
  std::vector<std::uint64_t> ordered(count);
  for (int i = 0; i < count; ++i) {
    ordered[i] = ordered_bits(static_cast<const std::uint8_t*>(keys) + i * format.bytes, format);
  }
  return reference::order_by_bits(ordered, order.is_descending, order.begin_bit, order.end_bit);
}

void expect_sorted(const Trial& trial, Order order, const std::vector<Column>& columns,
                   test_util::Place place) {
  std::vector<Bytes> actual;
  std::vector<Bytes> expected;
  for (const Column& column : columns) {
    actual.push_back(trial.bytes_after(column.sorted));
    expected.push_back(trial.bytes_before(column.sorted));
  }
  const Format key = columns[0].format;
  const auto bits_at = [&](int i) { return ordered_bits(&expected[0][i * key.bytes], key); };

  for (int s = 0; s < trial.segments.count(); ++s) {
    const int begin = trial.segments.begins[s];
    const int end = trial.segments.ends[s];
    const auto sources =
        stable_order(columns[0].unsorted + begin * key.bytes, end - begin, key, order);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::size_t bytes = columns[c].format.bytes;
      for (int i = begin; i < end; ++i) {
        std::memcpy(&expected[c][i * bytes],
                    columns[c].unsorted + (begin + sources[i - begin]) * bytes, bytes);
      }
    }
    for (int tie = begin, next = begin; !order.is_stable && tie < end; tie = next) {
      while (next < end && bits_at(next) == bits_at(tie)) ++next;
      normalise(actual, columns, tie, next);
      normalise(expected, columns, tie, next);
    }
  }
  for (std::size_t c = 0; c < columns.size(); ++c) {
    expect_same_bytes(c == 0 ? "sorted keys" : "sorted values", actual[c], expected[c],
                      columns[c].format, place);
  }
}

}  // namespace support
