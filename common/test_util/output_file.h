// Writing a result to a file: whole or not at all, and never over an input.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "test_util/errors.h"

namespace test_util {

// Refuses a path that could not be written, before the work is done. An empty path is no output.
void check_output_path(const std::string& path, std::initializer_list<std::string> inputs);

// For two paths that check_output_path has passed.
void check_outputs_differ(const std::string& first, const std::string& second);

// A file that is written beside its place, and takes that place at commit(). So a failure leaves
// what was there before. Write all of a program's outputs, and only then commit them. An empty path
// is no output.
class PendingFile {
 public:
  PendingFile(std::string path, std::initializer_list<std::string_view> parts);

  PendingFile(PendingFile&& other) noexcept
      : path_(std::move(other.path_)),
        target_(std::move(other.target_)),
        partial_(std::exchange(other.partial_, {})) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() { discard(); }

  void commit();

 private:
  void discard();

  [[noreturn]] void fail(std::error_code error);

  std::string path_;
  std::string target_;
  std::string partial_;
};

namespace detail {

inline void write_whole_file(const std::string& path,
                             std::initializer_list<std::string_view> parts) {
  if (path.empty()) throw Failure("cannot write a file with no name");
  PendingFile(path, parts).commit();
}

}  // namespace detail
}  // namespace test_util

#ifndef WARPBOOK_DETAIL_COMPILED_HARNESS
#include "test_util/impl/output_file.h"
#endif
