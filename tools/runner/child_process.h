// Runs a program, without a shell, and collects what it writes.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdio>
#include <string>
#include <system_error>
#include <vector>

#include "test_util/capture.h"

namespace runner {

struct Outcome {
  int exit_code = 0;
  int signal = 0;  // If not 0, the signal that ended the program; exit_code then means nothing.
  std::string out;
  std::string err;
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

// Moves what is waiting in the pipe to `text` and `echo`. Closes the pipe at its end.
inline void drain(pollfd& pipe, std::string& text, std::FILE* echo) {
  if (pipe.revents == 0) return;
  std::array<char, 65536> buffer{};
  const ssize_t size = read(pipe.fd, buffer.data(), buffer.size());
  check_posix(size >= 0, "cannot read the program's output");
  if (size == 0) {
    close(pipe.fd);
    pipe.fd = -1;  // poll skips it from now on.
  }
  text.append(buffer.data(), static_cast<std::size_t>(size));
  if (echo == nullptr) return;
  std::fwrite(buffer.data(), 1, static_cast<std::size_t>(size), echo);
  std::fflush(echo);
}

}  // namespace detail

// With `echo`, output is also passed on as it comes, so that it survives CTest's time-out.
inline Outcome run_process(const std::vector<std::string>& command, bool echo = false) {
  int out[2];
  int err[2];
  detail::check_posix(pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0,
                      "cannot make a pipe");
  const pid_t child = detail::spawn(command, out[1], err[1]);
  close(out[1]);
  close(err[1]);

  // Both at once: a program that fills one pipe would block while we waited on the other.
  Outcome outcome;
  pollfd pipes[] = {{out[0], POLLIN, 0}, {err[0], POLLIN, 0}};
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    detail::check_posix(poll(pipes, 2, -1) >= 0, "cannot wait for the program's output");
    detail::drain(pipes[1], outcome.err, echo ? stderr : nullptr);
    detail::drain(pipes[0], outcome.out, echo ? stdout : nullptr);
  }

  int status = 0;
  detail::check_posix(waitpid(child, &status, 0) == child, "cannot wait for the program");
  outcome.exit_code = WEXITSTATUS(status);
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return outcome;
}

}  // namespace runner
