// Items of any width on the device, which the host sees as 64-bit words.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "support/guarded.h"
#include "support/sort/sorter.h"
#include "test_util.h"

namespace sort_test {

// A narrow item is the low bytes of its word. One of 16 bytes is the word, and the word rotated.
class PackedItems {
 public:
  PackedItems(std::size_t count, std::size_t item_bytes, std::size_t shift)
      : item_bytes_(item_bytes), memory_(count * item_bytes, shift * item_bytes) {}

  static std::uint64_t unwritten() { return support::poison<std::uint64_t>(); }

  [[nodiscard]] void* data() const { return memory_.data(); }

  void write(const Words& items) const { memory_.copy_from(packed(items)); }

  void expect(const std::string& what, const Words& items) const {
    const Bytes actual = memory_.to_host("the " + what);
    const Bytes expected = packed(items);
    if (actual != expected) test_util::expect_equal(what, unpacked(actual), unpacked(expected));
  }

  void expect_guards_unchanged(const std::string& name) const {
    memory_.expect_guards_unchanged(name);
  }

 private:
  using Bytes = std::vector<std::uint8_t>;

  [[nodiscard]] Bytes packed(const Words& items) const {
    Bytes bytes(items.size() * item_bytes_);
    if (bytes.empty()) return bytes;  // The values of a sort of keys alone have no width.
    for (std::size_t i = 0; i < items.size(); ++i) {
      const std::uint64_t halves[] = {items[i], items[i] << 8U | items[i] >> 56U};
      std::memcpy(&bytes[i * item_bytes_], halves, item_bytes_);
    }
    return bytes;
  }

  [[nodiscard]] Words unpacked(const Bytes& bytes) const {
    const std::size_t width = std::min(item_bytes_, sizeof(std::uint64_t));
    Words words(bytes.size() / width);
    for (std::size_t i = 0; i < words.size(); ++i) std::memcpy(&words[i], &bytes[i * width], width);
    return words;
  }

  std::size_t item_bytes_;
  support::Guarded<std::uint8_t> memory_;
};

}  // namespace sort_test
