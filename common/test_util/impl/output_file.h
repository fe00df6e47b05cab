// The definitions for test_util/output_file.h.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

#include "test_util/errors.h"
#include "test_util/impl/linkage.h"
#include "test_util/output_file.h"
#include "test_util/text.h"

namespace test_util {
namespace detail {

// /dev/stdout and /dev/fd/N lead, through /proc, to a file that the shell opened, such as a log.
inline void refuse_open_stream(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  bool is_stream = fs::equivalent(path, "/proc/self/fd/1", error) ||
                   fs::equivalent(path, "/proc/self/fd/2", error);
  // A loop of links does not exist, so this ends.
  for (fs::path link = fs::absolute(path); fs::exists(link, error) && fs::is_symlink(link, error);
       link = link.parent_path() / fs::read_symlink(link)) {
    is_stream = is_stream || starts_with(fs::canonical(link.parent_path()).string(), "/proc/");
  }
  if (is_stream) {
    throw UsageError(path +
                     " is one of this program's open streams, and what it holds would be lost; "
                     "give the name of another file");
  }
}

}  // namespace detail

WARPBOOK_DETAIL_INLINE void check_output_path(const std::string& path,
                                              std::initializer_list<std::string> inputs) {
  namespace fs = std::filesystem;
  if (path.empty()) return;
  std::error_code error;
  for (const std::string& input : inputs) {
    if (fs::equivalent(path, input, error)) {
      throw UsageError(path + " is also an input and would be lost; choose another output");
    }
  }
  detail::refuse_open_stream(path);
  const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  if (error) throw UsageError(concat(path, " cannot be written: ", error.message()));
  const bool exists = fs::exists(target, error);
  if (!target.has_filename() || (exists && !fs::is_regular_file(target, error))) {
    throw UsageError(path + " is not a regular file; give the name of a file to write");
  }
  // The trailing dot makes this fail where the parent is not a folder.
  if (access((target.parent_path() / ".").c_str(), W_OK) != 0 ||
      (exists && access(target.c_str(), W_OK) != 0)) {
    throw UsageError(concat(path, " cannot be written: ", std::strerror(errno),
                            "; choose a place that exists and is writable"));
  }
}

WARPBOOK_DETAIL_INLINE void check_outputs_differ(const std::string& first,
                                                 const std::string& second) {
  namespace fs = std::filesystem;
  if (first.empty() || second.empty()) return;
  if (fs::weakly_canonical(fs::absolute(first)) != fs::weakly_canonical(fs::absolute(second))) {
    return;
  }
  throw UsageError(second + " is named for two outputs, and one would be lost; choose another");
}

WARPBOOK_DETAIL_INLINE PendingFile::PendingFile(std::string path,
                                                std::initializer_list<std::string_view> parts)
    : path_(std::move(path)) {
  namespace fs = std::filesystem;
  if (path_.empty()) return;
  detail::refuse_open_stream(path_);
  static std::atomic<int> files_so_far = 0;
  const fs::path target = fs::weakly_canonical(fs::absolute(path_));  // Through any link.
  target_ = target;
  partial_ = target.parent_path() / concat(".warpbook-", getpid(), '-', files_so_far++, ".partial");
  std::ofstream file(partial_, std::ios::binary);
  // Before the first byte, so that a private file's contents are never open to others.
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
    std::ignore = chown(partial_.c_str(), geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
    chmod(partial_.c_str(), old.st_mode & ACCESSPERMS);
  }
  for (const std::string_view part : parts) file << part;
  file.close();
  if (!file) fail({errno, std::generic_category()});
}

WARPBOOK_DETAIL_INLINE void PendingFile::commit() {
  if (partial_.empty()) return;
  std::error_code error;
  std::filesystem::rename(partial_, target_, error);
  if (error) fail(error);
  partial_.clear();
}

WARPBOOK_DETAIL_INLINE void PendingFile::discard() {
  std::error_code ignored;
  if (!partial_.empty()) std::filesystem::remove(partial_, ignored);
}

WARPBOOK_DETAIL_INLINE void PendingFile::fail(std::error_code error) {
  discard();
  throw Failure(concat("cannot write ", path_, ": ", error.message()));
}

}  // namespace test_util
