// The definitions for test_util/npy_dtype.h.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "test_util/impl/linkage.h"
#include "test_util/npy_dtype.h"
#include "test_util/text.h"

namespace test_util::detail {

WARPBOOK_DETAIL_INLINE std::string dtype_name(const Dtype& type) {
  const std::pair<char, const char*> kinds[] = {{'i', "int"},      {'u', "uint"},
                                                {'f', "float"},    {'c', "complex"},
                                                {'M', "datetime"}, {'m', "timedelta"}};
  for (const auto& [kind, name] : kinds) {
    if (kind == type.kind) return concat(name, 8 * type.bytes);
  }
  return type.kind == 'b' ? "bool" : "";
}

WARPBOOK_DETAIL_INLINE Dtype parse_dtype(std::string_view descr) {
  constexpr std::pair<char, Dtype> by_letter[] = {
      {'?', {'b', 1}}, {'b', {'i', 1}},  {'B', {'u', 1}},  {'h', {'i', 2}}, {'H', {'u', 2}},
      {'i', {'i', 4}}, {'I', {'u', 4}},  {'l', {'i', 8}},  {'L', {'u', 8}}, {'q', {'i', 8}},
      {'Q', {'u', 8}}, {'e', {'f', 2}},  {'f', {'f', 4}},  {'d', {'f', 8}}, {'g', {'f', 16}},
      {'F', {'c', 8}}, {'D', {'c', 16}}, {'G', {'c', 32}}, {'M', {'M', 8}}, {'m', {'m', 8}}};
  const bool is_big_endian = starts_with(descr, ">");
  if (descr.find_first_of("<>|=") == 0) descr.remove_prefix(1);
  if (descr.find_first_of("Mm") == 0) descr = descr.substr(0, descr.find('['));  // The unit.
  for (const auto& [letter, type] : by_letter) {
    if (descr == concat(type.kind, type.bytes) || descr == concat(letter) ||
        descr == dtype_name(type)) {
      return {type.kind, type.bytes, is_big_endian};
    }
  }
  return {};
}

// The binary digits of a value, without its sign.
inline std::size_t digits_of(const Dtype& type) {
  if (type.kind == 'b') return 1;
  if (type.kind == 'u') return 8 * type.bytes;
  if (type.kind == 'i') return 8 * type.bytes - 1;
  const std::size_t bytes = type.part_bytes();
  return bytes == 2 ? 11 : bytes == 4 ? 24 : bytes == 8 ? 53 : 64;
}

// Stricter than numpy.can_cast, which calls int64 to float64 safe.
inline bool converts_exactly(const Dtype& from, const Dtype& to) {
  if (from.kind == 'M' || from.kind == 'm') return to.is({'i', 8});  // Its count of units.
  constexpr std::string_view widening_kinds = "buifc";
  return widening_kinds.find(from.kind) <= widening_kinds.find(to.kind) &&
         digits_of(from) <= digits_of(to);
}

WARPBOOK_DETAIL_INLINE std::string conversion_advice(const Dtype& held,
                                                     const std::vector<Dtype>& wanted) {
  for (const Dtype& type : wanted) {
    if (converts_exactly(held, type)) {
      return concat("save a.astype(numpy.", dtype_name(type), ") instead");
    }
  }
  for (const Dtype& type : wanted) {
    if (held.kind == 'c' && converts_exactly({'f', held.part_bytes()}, type)) {
      return concat("save a.real and a.imag in a file each, as ", dtype_name(type));
    }
  }
  return "no conversion keeps every value of that type, so check what yours would lose";
}

}  // namespace test_util::detail
