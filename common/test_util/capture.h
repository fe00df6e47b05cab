// Capturing stdout inside the process, to check what device printf really delivered.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

namespace test_util {
namespace detail {

inline void check_posix(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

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

// Returns what reached stdout while `print` ran; `print` must synchronise with its kernels.
// The text goes to a temporary file, since a pipe would block once it was full.
template <class Print>
std::string capture_stdout(Print print) {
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
