// NumPy's .npy files, in and out. A file is read exactly, or refused with the cause and the mend.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include "reference/detail/float16.h"
#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/npy_header.h"
#include "test_util/output_file.h"
#include "test_util/text.h"

namespace test_util {
namespace detail {

// Every platform that CUDA runs on is little-endian.
template <class T>
std::string npy_descr() {
  static_assert(!std::is_same_v<T, __nv_bfloat16>,
                "NumPy has no bfloat16. Convert the values to float, which loses nothing.");
  constexpr char integer_kind = std::is_signed_v<T> ? 'i' : 'u';
  constexpr char other_kind = warpbook::host_detail::is_float<T> ? 'f' : 'c';
  return concat(sizeof(T) == 1 ? '|' : '<', std::is_integral_v<T> ? integer_kind : other_kind,
                sizeof(T));
}

// "float32" for "<f4" or ">f4". What is not a number keeps NumPy's code.
inline std::string dtype_name(const std::string& descr) {
  const std::pair<char, const char*> kinds[] = {
      {'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}};
  const std::string code = descr.empty() ? descr : descr.substr(1);
  for (const auto& [kind, name] : kinds) {
    for (int bytes = 1; bytes <= 32; bytes *= 2) {
      if (code == concat(kind, bytes)) return concat(name, 8 * bytes);
    }
  }
  return code == "b1" ? "bool" : "dtype " + visible(descr);
}

}  // namespace detail

// NumPy's name for an integer, float, __half or std::complex type.
template <class T>
std::string dtype_name() {
  return detail::dtype_name(detail::npy_descr<T>());
}

template <class T>
struct Array {
  std::vector<std::size_t> shape;  // Empty for a single number.
  std::vector<T> values;           // In C order.
};

namespace detail {

class NpyReader {
 public:
  explicit NpyReader(std::string path) : path_(std::move(path)) {
    std::error_code error;
    file_bytes_ = std::filesystem::file_size(path_, error);  // Fails for a pipe or a folder too.
    if (error) refuse("cannot be read: ", error.message(), "; name a file saved by numpy.save");
    file_.open(path_, std::ios::binary);
    if (!file_) refuse("cannot be opened; check its permissions");
    try {
      header_ = read_npy_header(file_);
    } catch (const UsageError& problem) {
      refuse(problem.what());
    }
  }

  template <class T>
  [[nodiscard]] bool holds() const {
    return header_.descr == npy_descr<T>();
  }

  template <class... Types>
  void require_one_of() const {
    const std::string descrs[] = {npy_descr<Types>()...};
    const std::string held = dtype_name(header_.descr);
    std::vector<std::string> names;
    for (const std::string& descr : descrs) {
      if (descr == header_.descr) return;
      if (dtype_name(descr) == held) {
        refuse("is not little-endian; save a.astype('", descr, "') instead");
      }
      names.push_back(dtype_name(descr));
    }
    refuse("holds ", held, ", but this program reads ", join(names, ", "), "; save a.astype(numpy.",
           names.back(), ") instead");
  }

  template <class T>
  Array<T> read() {
    if (header_.fortran_order) {
      refuse("is in Fortran order; save numpy.ascontiguousarray(a) instead");
    }
    const std::string shape = shape_text(header_.shape);
    double claimed = sizeof(T);  // Exact for any real file, and cannot wrap around for a false one.
    for (const std::size_t extent : header_.shape) {
      if (extent == 0) refuse("is empty, with shape ", shape, "; save at least one value");
      claimed *= static_cast<double>(extent);
    }
    const std::uintmax_t held = file_bytes_ - static_cast<std::uintmax_t>(file_.tellg());
    if (claimed > static_cast<double>(held)) {
      refuse("is cut off: its header claims shape ", shape, ", but only ", held,
             " bytes follow; copy or save it again");
    }
    if (claimed < static_cast<double>(held)) {
      refuse("holds more than its array of shape ", shape, "; save one array to a file");
    }
    require_host_memory(claimed);
    Array<T> array{header_.shape, std::vector<T>(held / sizeof(T))};
    file_.read(reinterpret_cast<char*>(array.values.data()), static_cast<std::streamsize>(held));
    if (!file_) refuse("could not be read to its end");
    return array;
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw UsageError(concat(path_, ' ', parts...));
  }

  std::string path_;
  std::uintmax_t file_bytes_ = 0;
  std::ifstream file_;
  NpyHeader header_;
};

}  // namespace detail

// Calls `use` with an Array of whichever of the types the file holds. List the widest last: a
// refusal suggests it.
template <class... Types, class Use>
void visit_npy(const std::string& path, Use use) {
  detail::NpyReader reader(path);
  reader.require_one_of<Types...>();
  ((reader.holds<Types>() ? use(reader.read<Types>()) : void()), ...);
}

template <class T>
Array<T> load_npy(const std::string& path) {
  detail::NpyReader reader(path);
  reader.require_one_of<T>();
  return reader.read<T>();
}

template <class T>
void save_npy(const std::string& path, const std::vector<std::size_t>& shape,
              const std::vector<T>& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                               values.size() * sizeof(T));
  detail::write_whole_file(path, {detail::npy_header_bytes(detail::npy_descr<T>(), shape), bytes});
}

}  // namespace test_util
