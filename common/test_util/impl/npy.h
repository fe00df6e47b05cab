// The definitions for test_util/npy.h.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/host_memory.h"
#include "test_util/impl/linkage.h"
#include "test_util/npy.h"
#include "test_util/npy_dtype.h"
#include "test_util/npy_header.h"
#include "test_util/text.h"

namespace test_util::detail {

WARPBOOK_DETAIL_INLINE NpyReader::NpyReader(std::string path) : path_(std::move(path)) {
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
  dtype_ = parse_dtype(header_.descr);
}

WARPBOOK_DETAIL_INLINE void NpyReader::refuse_dtype(const std::vector<Dtype>& wanted,
                                                    const std::string& advice) const {
  std::vector<std::string> names;
  names.reserve(wanted.size());
  for (const Dtype& type : wanted) names.push_back(dtype_name(type));
  const std::string reads = ", but this program reads " + join(names, ", ");
  if (dtype_.kind == '\0') {
    refuse("holds dtype ", visible(header_.descr), reads,
           "; save an array of numbers, with numpy.save");
  }
  refuse("holds ", dtype_name(dtype_), reads, "; ",
         advice.empty() ? conversion_advice(dtype_, wanted) : advice);
}

WARPBOOK_DETAIL_INLINE std::size_t NpyReader::checked_data_bytes(Empty empty) {
  const std::string shape = shape_text(header_.shape);
  // Exact for any real file, and cannot wrap around for a false one.
  auto claimed = static_cast<double>(dtype_.bytes);
  for (const std::size_t extent : header_.shape) {
    if (extent != 0) claimed *= static_cast<double>(extent);
  }
  if (std::count(header_.shape.begin(), header_.shape.end(), 0) > 0) {
    if (empty == Empty::refused) {
      refuse("is empty, with shape ", shape, "; save at least one value");
    }
    // The other extents may still be multiplied, to count the rows.
    if (claimed >= 0x1p63) {
      refuse("claims shape ", shape, ", which is too large for any array; save it again");
    }
    claimed = 0;
  }
  const std::uintmax_t held = file_bytes_ - static_cast<std::uintmax_t>(file_.tellg());
  if (claimed > static_cast<double>(held)) {
    refuse("is cut off: its header claims shape ", shape, ", but only ", held,
           " bytes follow; copy or save it again");
  }
  if (claimed < static_cast<double>(held)) {
    refuse("holds more than its array of shape ", shape, "; save one array to a file");
  }
  require_host_memory(header_.fortran_order ? 2 * claimed : claimed);
  return held;
}

}  // namespace test_util::detail
