// NumPy's .npy files, in and out. A file is read exactly, or refused with a message that says
// what is wrong and how to fix it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "reference/float16.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/npy_dtype.h"
#include "test_util/npy_header.h"
#include "test_util/output_file.h"
#include "test_util/text.h"

namespace test_util {

// NumPy's bool, which is a byte. A std::vector<bool> holds bits.
enum class Bool : std::uint8_t { no, yes };

// Whether a file may hold an array with no values.
enum class Empty : std::uint8_t { refused, allowed };

namespace detail {

// Every platform that CUDA runs on is little-endian.
template <class T>
std::string npy_descr() {
  static_assert(!std::is_same_v<T, __nv_bfloat16>,
                "NumPy has no bfloat16. Convert the values to float, which loses nothing.");
  constexpr char integer_kind = std::is_signed_v<T> ? 'i' : 'u';
  constexpr char inexact_kind = reference::is_float<T> ? 'f' : 'c';
  constexpr char other_kind = std::is_same_v<T, Bool> ? 'b' : inexact_kind;
  return concat(sizeof(T) == 1 ? '|' : '<', std::is_integral_v<T> ? integer_kind : other_kind,
                sizeof(T));
}

template <class T>
Dtype dtype_of() {
  return parse_dtype(npy_descr<T>());
}

template <class T>
void swap_byte_order(std::vector<T>& values) {
  const std::size_t part_bytes = dtype_of<T>().part_bytes();
  auto* const bytes = reinterpret_cast<unsigned char*>(values.data());
  for (std::size_t start = 0; start < values.size() * sizeof(T); start += part_bytes) {
    std::reverse(bytes + start, bytes + start + part_bytes);
  }
}

// In Fortran order the first index runs fastest, and in C order the last.
template <class T>
std::vector<T> to_c_order(const std::vector<T>& values, const std::vector<std::size_t>& shape) {
  std::vector<T> reordered(values.size());
  for (std::size_t from = 0; from < values.size(); ++from) {
    std::size_t rest = from;
    std::size_t to = 0;
    for (const std::size_t extent : shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    reordered[to] = values[from];
  }
  return reordered;
}

}  // namespace detail

// NumPy's name for an integer, float, __half or std::complex type, or Bool.
template <class T>
std::string dtype_name() {
  return detail::dtype_name(detail::dtype_of<T>());
}

template <class T>
struct Array {
  std::vector<std::size_t> shape;  // Empty for a single number.
  std::vector<T> values;           // In C order.
};

namespace detail {

class NpyReader {
 public:
  explicit NpyReader(std::string path);

  template <class T>
  [[nodiscard]] bool holds() const {
    return dtype_.is(dtype_of<T>());
  }

  // With no `advice`, a refusal suggests a conversion.
  template <class... Types>
  void require_one_of(const std::string& advice = "") const {
    if (!(holds<Types>() || ...)) refuse_dtype({dtype_of<Types>()...}, advice);
  }

  template <class T>
  Array<T> read(Empty empty) {
    const std::size_t held = checked_data_bytes(empty);
    Array<T> array{header_.shape, std::vector<T>(held / sizeof(T))};
    file_.read(reinterpret_cast<char*>(array.values.data()), static_cast<std::streamsize>(held));
    if (!file_) refuse("could not be read to its end");
    if (dtype_.is_big_endian) swap_byte_order(array.values);
    if (header_.fortran_order) array.values = to_c_order(array.values, array.shape);
    return array;
  }

 private:
  [[noreturn]] void refuse_dtype(const std::vector<Dtype>& wanted, const std::string& advice) const;

  // The size of the values, once it is known to fit both the header and the memory.
  std::size_t checked_data_bytes(Empty empty);

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw UsageError(concat(path_, ' ', parts...));
  }

  std::string path_;
  std::uintmax_t file_bytes_ = 0;
  std::ifstream file_;
  NpyHeader header_;
  Dtype dtype_;
};

}  // namespace detail

// Calls `use` with an Array of whichever of the types the file holds. A refusal suggests the first
// of them that loses nothing.
template <class... Types, class Use>
void visit_npy(const std::string& path, Use use, Empty empty = Empty::refused) {
  detail::NpyReader reader(path);
  reader.require_one_of<Types...>();
  ((reader.holds<Types>() ? use(reader.read<Types>(empty)) : void()), ...);
}

template <class T>
Array<T> load_npy(const std::string& path, Empty empty = Empty::refused) {
  detail::NpyReader reader(path);
  reader.require_one_of<T>();
  return reader.read<T>(empty);
}

namespace detail {

template <class T>
std::string_view bytes_in(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace detail

template <class T>
void save_npy(const std::string& path, const std::vector<std::size_t>& shape,
              const std::vector<T>& values) {
  detail::write_whole_file(
      path, {detail::npy_header_bytes(detail::npy_descr<T>(), shape), detail::bytes_in(values)});
}

// For a program with several outputs, which writes them all before it commits any.
template <class T>
[[nodiscard]] PendingFile write_npy(const std::string& path, const std::vector<std::size_t>& shape,
                                    const std::vector<T>& values) {
  return {path,
          {detail::npy_header_bytes(detail::npy_descr<T>(), shape), detail::bytes_in(values)}};
}

}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/npy.h"
#endif
