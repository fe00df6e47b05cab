// The definitions for test_util/npy_header.h.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/npy_header.h"
#include "test_util/text.h"

namespace test_util::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

class NpyDictionaryParser {
 public:
  explicit NpyDictionaryParser(std::string_view text) : rest_(text) {}

  NpyHeader parse() {
    std::optional<std::string> descr;
    std::optional<bool> fortran_order;
    std::optional<std::vector<std::size_t>> shape;
    require(take("{"));
    while (!take("}")) {
      const std::string key = parse_string();
      require(take(":"));
      if (key == "descr" && !descr) {
        if (take("[")) {
          throw UsageError("holds records; save one field of them, as numpy.save(FILE, a['name'])");
        }
        descr = parse_string();
      } else if (key == "fortran_order" && !fortran_order) {
        fortran_order = take("True");
        require(*fortran_order || take("False"));
      } else {
        require(key == "shape" && !shape);
        shape = parse_shape();
      }
      require(take(",") || is_next("}"));
    }
    skip_spaces();
    if (!descr || !fortran_order || !shape || !rest_.empty()) refuse();
    return {*descr, *fortran_order, *shape};
  }

 private:
  [[noreturn]] static void refuse() {
    throw UsageError("has a damaged header; write it again with numpy.save");
  }

  static void require(bool well_formed) {
    if (!well_formed) refuse();
  }

  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool is_next(std::string_view token) {
    skip_spaces();
    return starts_with(rest_, token);
  }

  bool take(std::string_view token) {
    if (!is_next(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string parse_string() {
    take("u");  // Python 2's mark.
    const std::string_view quote = is_next("'") ? "'" : "\"";
    require(take(quote));
    const std::string text(rest_.substr(0, rest_.find(quote)));
    rest_.remove_prefix(text.size());
    require(take(quote));
    return text;
  }

  std::vector<std::size_t> parse_shape() {
    std::vector<std::size_t> shape;
    require(take("("));
    while (!take(")")) {
      const auto [stop, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), shape.emplace_back());
      require(error == std::errc{});
      rest_.remove_prefix(static_cast<std::size_t>(stop - rest_.data()));
      take("L");  // Python 2's mark.
      require(take(",") || is_next(")"));
    }
    return shape;
  }

  std::string_view rest_;
};

WARPBOOK_DETAIL_INLINE NpyHeader read_npy_header(std::istream& file) {
  const auto read = [&](std::size_t count) {
    std::string bytes(count, '\0');
    if (!file.read(bytes.data(), static_cast<std::streamsize>(count))) {
      throw UsageError("is cut off before the end of its header; copy or save it again");
    }
    return bytes;
  };
  const std::string magic = read(npy_magic.size());
  if (starts_with(magic, "PK")) {
    throw UsageError("is an .npz archive; save one array of it with numpy.save");
  }
  if (magic != npy_magic) throw UsageError("is not a .npy file; write one with numpy.save");

  const std::string version = read(2);
  if (version[0] < 1 || version[0] > 3 || version[1] != 0) {
    throw UsageError("is not in .npy format 1.0, 2.0 or 3.0; write it again with numpy.save");
  }
  std::size_t length = 0;
  unsigned shift = 0;
  for (const char byte : read(version[0] == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  // Only records need a longer header, and their first bytes are enough to refuse them.
  constexpr std::size_t max_length = 65535;
  NpyHeader header = NpyDictionaryParser(read(std::min(length, max_length))).parse();
  if (length > max_length) throw UsageError("has a header over 64 KiB; write it with numpy.save");
  return header;
}

WARPBOOK_DETAIL_INLINE std::string shape_text(const std::vector<std::size_t>& shape) {
  std::vector<std::string> extents;
  extents.reserve(shape.size());
  for (const std::size_t extent : shape) extents.push_back(std::to_string(extent));
  return "(" + join(extents, ", ") + (shape.size() == 1 ? ",)" : ")");
}

WARPBOOK_DETAIL_INLINE std::string npy_header_bytes(const std::string& descr,
                                                    const std::vector<std::size_t>& shape) {
  std::string dictionary = concat("{'descr': '", descr,
                                  "', 'fortran_order': False, 'shape': ", shape_text(shape), ", }");
  const std::size_t unpadded = npy_magic.size() + 4 + dictionary.size() + 1;
  dictionary += std::string((64 - unpadded % 64) % 64, ' ') + '\n';
  return concat(npy_magic, '\1', '\0', static_cast<char>(dictionary.size() % 256),
                static_cast<char>(dictionary.size() / 256), dictionary);
}

}  // namespace test_util::detail
