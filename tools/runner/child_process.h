// Runs a program, without a shell, and collects what it writes.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstddef>
#include <cstdio>
#include <limits>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "test_util/posix.h"
#include "test_util/text.h"

namespace runner {

struct Outcome {
  int exit_code = 0;
  int signal = 0;  // If not 0, the signal that ended the program; exit_code then means nothing.
  std::string out;
  std::string err;
};

// How closely a program is watched.
struct Watch {
  bool echo = false;        // Passes its output on as it comes, so that it survives a time-out.
  int right_exit_code = 0;  // After any other, it has failed whatever is still to be written.
  std::size_t max_mebibytes = std::numeric_limits<std::size_t>::max() >> 20U;
  std::size_t max_lines = std::numeric_limits<std::size_t>::max();
};

namespace detail {

using test_util::detail::check_posix;

inline pid_t spawn(std::vector<std::string> command, int out, int err) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  }
  return child;
}

// One of the program's output streams, and what has come through it.
class Pipe {
 public:
  explicit Pipe(std::FILE* echo) : echo_(echo) {
    check_posix(pipe2(ends_.data(), O_CLOEXEC) == 0, "cannot make a pipe");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (int& end : ends_) close_end(end);
  }

  [[nodiscard]] int writing_end() const { return ends_[1]; }
  void close_writing_end() { close_end(ends_[1]); }
  [[nodiscard]] bool is_open() const { return ends_[0] >= 0; }
  [[nodiscard]] pollfd request() const { return {ends_[0], POLLIN, 0}; }
  std::string& text() { return text_; }
  [[nodiscard]] std::size_t lines() const { return lines_; }

  // Takes all that is waiting, once poll has answered.
  void drain(const pollfd& answer) {
    if (answer.revents == 0) return;
    int waiting = 0;
    check_posix(ioctl(ends_[0], FIONREAD, &waiting) == 0, "cannot read the program's output");
    if (waiting == 0) close_end(ends_[0]);  // It has ended, and poll skips it from now on.
    std::string part(waiting, '\0');
    check_posix(waiting == 0 || read(ends_[0], part.data(), part.size()) == waiting,
                "cannot read the program's output");
    text_ += part;
    lines_ += std::count(part.begin(), part.end(), '\n');
    if (echo_ == nullptr) return;
    std::fwrite(part.data(), 1, part.size(), echo_);
    std::fflush(echo_);
  }

 private:
  static void close_end(int& end) {
    if (end >= 0) close(end);
    end = -1;
  }

  std::array<int, 2> ends_{};
  std::FILE* echo_;
  std::string text_;
  std::size_t lines_ = 0;
};

// Both at once: a program that fills one pipe would block while we waited on the other.
inline void drain_both(Pipe& out, Pipe& err, int milliseconds) {
  pollfd answers[] = {out.request(), err.request()};
  check_posix(poll(answers, 2, milliseconds) >= 0, "cannot wait for the program's output");
  err.drain(answers[1]);
  out.drain(answers[0]);
}

}  // namespace detail

// A program that writes more than the limits allow is killed, and this throws.
inline Outcome run_process(const std::vector<std::string>& command, const Watch& watch = {}) {
  using Clock = std::chrono::steady_clock;
  constexpr int look_every_milliseconds = 50;
  // A process that the program left behind holds the pipes open. While the run may still pass, all
  // that it writes counts. After a wrong exit code it gets this long, and after a signal no time.
  constexpr std::chrono::seconds grace(2);

  detail::Pipe out(watch.echo ? stdout : nullptr);
  detail::Pipe err(watch.echo ? stderr : nullptr);
  const pid_t child = detail::spawn(command, out.writing_end(), err.writing_end());
  out.close_writing_end();
  err.close_writing_end();

  int status = 0;
  bool has_ended = false;
  Clock::time_point give_up = Clock::time_point::max();
  for (bool is_last = false; !is_last && (out.is_open() || err.is_open());) {
    if (!has_ended && waitpid(child, &status, WNOHANG) == child) {
      has_ended = true;
      if (WIFSIGNALED(status)) {
        give_up = Clock::now();
      } else if (WEXITSTATUS(status) != watch.right_exit_code) {
        give_up = Clock::now() + grace;
      }
    }
    is_last = Clock::now() >= give_up;
    detail::drain_both(out, err, is_last ? 0 : look_every_milliseconds);
    if (out.text().size() + err.text().size() > watch.max_mebibytes << 20U ||
        out.lines() + err.lines() > watch.max_lines) {
      if (!has_ended && kill(child, SIGKILL) == 0) waitpid(child, &status, 0);
      throw std::length_error(test_util::concat(command[0], " wrote more than the limit of ",
                                                watch.max_mebibytes, " MiB or ", watch.max_lines,
                                                " lines to stdout and stderr, and was stopped"));
    }
  }
  detail::check_posix(has_ended || waitpid(child, &status, 0) == child,
                      "cannot wait for the program");
  return {WEXITSTATUS(status), WIFSIGNALED(status) ? WTERMSIG(status) : 0, std::move(out.text()),
          std::move(err.text())};
}

}  // namespace runner
