// The definitions for test_util/capture.h.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>

#include "test_util/capture.h"
#include "test_util/impl/linkage.h"
#include "test_util/posix.h"

namespace test_util {
namespace detail {

// Points stdout at `file` for its lifetime.
class StdoutRedirection {
 public:
  explicit StdoutRedirection(std::FILE* file) : original_(dup(STDOUT_FILENO)) {
    check_posix(original_ >= 0, "cannot save stdout");
    redirect_to(fileno(file));
  }
  StdoutRedirection(const StdoutRedirection&) = delete;
  StdoutRedirection& operator=(const StdoutRedirection&) = delete;
  ~StdoutRedirection() {
    redirect_to(original_);
    close(original_);
  }

 private:
  static void redirect_to(int descriptor) {
    std::fflush(stdout);  // What is still buffered belongs to the old destination.
    dup2(descriptor, STDOUT_FILENO);
  }

  int original_;
};

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace detail

WARPBOOK_DETAIL_INLINE std::string capture_stdout(const std::function<void()>& print) {
  const std::unique_ptr<std::FILE, detail::CloseFile> file(std::tmpfile());
  detail::check_posix(file != nullptr, "cannot create a temporary file");
  {
    const detail::StdoutRedirection redirection(file.get());
    print();
  }
  const off_t size = lseek(fileno(file.get()), 0, SEEK_END);
  detail::check_posix(size >= 0 && std::fseek(file.get(), 0, SEEK_SET) == 0,
                      "cannot rewind the captured stdout");
  std::string text(static_cast<std::size_t>(size), '\0');
  detail::check_posix(std::fread(text.data(), 1, text.size(), file.get()) == text.size(),
                      "cannot read the captured stdout");
  return text;
}

}  // namespace test_util
