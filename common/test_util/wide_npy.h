// A user's array of bools, integers or floats, held as int64, uint64 or double. That loses nothing,
// and a program compiles its kernels for three types instead of twelve.
#pragma once

#include <cuda_fp16.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "reference/reduce.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/npy.h"
#include "test_util/output_file.h"

namespace test_util {

template <class Wide>
struct WideArray {
  std::vector<std::size_t> shape;
  std::vector<Wide> values;
  std::string dtype;  // NumPy's name for the type that the values had.
  Wide least;         // The ends of that type's range: infinities for a float.
  Wide greatest;

  // The type that NumPy gives their sum.
  [[nodiscard]] std::string sum_dtype() const {
    return std::is_integral_v<Wide> ? dtype_name<Wide>() : dtype;
  }
};

namespace detail {

template <class T>
using WideOf =
    std::conditional_t<reference::is_float<T>, double,
                       std::conditional_t<std::is_unsigned_v<T>, std::uint64_t, std::int64_t>>;

template <class... Types>
struct NarrowTypes {
  template <class Use>
  static void visit(const std::string& path, Use use) {
    visit_npy<Types...>(path, use, Empty::allowed);
  }

  template <class Use>
  static void for_each(Use use) {
    (use(Types{}), ...);
  }
};

using RealTypes =
    NarrowTypes<Bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                std::uint32_t, std::int64_t, std::uint64_t, __half, float, double>;

}  // namespace detail

template <class T, class Wide = detail::WideOf<T>>
WideArray<Wide> widen(const Array<T>& array) {
  require_host_memory(bytes_of<Wide>(array.values.size()));
  WideArray<Wide> wide{array.shape, {}, dtype_name<T>(), 0, 1};
  wide.values.reserve(array.values.size());
  if constexpr (std::is_same_v<T, Bool>) {
    for (const Bool value : array.values) wide.values.push_back(value != Bool::no);
  } else {
    for (const T value : array.values) wide.values.push_back(reference::widened(value));
    wide.least = +reference::widened(reference::max<T>({}));
    wide.greatest = +reference::widened(reference::min<T>({}));
  }
  return wide;
}

// Calls `use` with the file's WideArray, which may be empty.
template <class Use>
void visit_wide_npy(const std::string& path, Use use) {
  detail::RealTypes::visit(path, [&](const auto& array) { use(test_util::widen(array)); });
}

// Converts the values to `dtype`, which must widen to their type, and writes them as a .npy.
template <class Wide>
[[nodiscard]] PendingFile write_npy_as(const std::string& dtype, const std::string& path,
                                       const std::vector<std::size_t>& shape,
                                       const std::vector<Wide>& values) {
  std::string descr;
  std::string bytes;
  detail::RealTypes::for_each([&](auto type) {
    using T = decltype(type);
    if constexpr (std::is_same_v<detail::WideOf<T>, Wide>) {
      if (dtype != dtype_name<T>()) return;
      descr = detail::npy_descr<T>();
      bytes.resize(values.size() * sizeof(T));
      for (std::size_t i = 0; i < values.size(); ++i) {
        const auto narrow = static_cast<T>(values[i]);
        std::memcpy(&bytes[i * sizeof(T)], &narrow, sizeof(T));
      }
    }
  });
  if (descr.empty()) throw Failure(concat("cannot save ", dtype_name<Wide>(), " as ", dtype));
  return {path, {detail::npy_header_bytes(descr, shape), bytes}};
}

}  // namespace test_util
