// The runner's flags, and the environment variables that stand for some of them.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "driver.h"
#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/options.h"
#include "test_util/version.h"

namespace runner {

struct Settings {
  std::string stdout_path;
  int exit_code = 0;
  std::string stderr_text;
  bool is_gpu_test = false;
  int cuda_major = 0;
  bool updates = false;
  bool has_other_seed = false;  // Then only the exit code is known in advance.
  std::string record_path;
  std::string name;
  std::vector<std::string> command;
};

inline void read_environment(Settings& settings) {
  constexpr const char* update_variable = "WARPBOOK_UPDATE_STDOUT";
  if (test_util::detail::environment_switch(update_variable, false)) settings.updates = true;
  unsetenv(update_variable);  // A runner that the program starts must still compare.
  settings.has_other_seed = test_util::detail::environment_seed().has_value();
  if (settings.updates && settings.has_other_seed) {
    throw test_util::UsageError(
        "a .stdout file is for the default seed; unset WARPBOOK_SEED to update it");
  }
}

// Nothing, after answering a flag that runs no program.
inline std::optional<Settings> parse_settings(const std::vector<std::string>& words) {
  Settings settings;
  bool help = false;
  bool version = false;
  bool count = false;
  test_util::Options options;
  options.add_switch("--help", help, "show this text");
  options.add_switch("--version", version, "show Warpbook's version");
  options.add_switch("--count-gpus", count, "show how many GPUs the driver has");
  options.add_text("--stdout", settings.stdout_path, "what stdout must be", "FILE");
  options.add_switch("--update", settings.updates, "rewrite that file, if all else is right");
  options.add_number("--exit-code", settings.exit_code, "what the exit code must be", 0, 255);
  options.add_text("--stderr-contains", settings.stderr_text, "text that stderr must contain");
  options.add_switch("--gpu", settings.is_gpu_test,
                     "a skip fails if a GPU is unusable, or required and absent");
  options.add_number("--cuda-major", settings.cuda_major,
                     "with --gpu, the CUDA version that the driver must serve");
  options.add_text("--record", settings.record_path, "note the verdict for the summary", "FILE");
  options.add_text("--name", settings.name, "the test's name, for that note");

  const auto separator = std::find(words.begin(), words.end(), "--");
  options.parse({words.begin(), separator});
  if (help) {
    std::cout << "Usage: warpbook_run [FLAG...] -- PROGRAM [ARGUMENT...]\n" << options.help();
  }
  if (version) std::cout << "Warpbook " << test_util::detail::warpbook_version << '\n';
  if (count) std::cout << ask_driver().gpus << '\n';
  if (help || version || count) return std::nullopt;

  if (words.end() - separator < 2) throw test_util::UsageError("give the program to run after --");
  if (settings.updates && settings.stdout_path.empty()) {
    throw test_util::UsageError("--update needs --stdout FILE");
  }
  if (settings.name.find('\n') != std::string::npos) {
    throw test_util::UsageError("--name must be one line");
  }
  settings.command.assign(separator + 1, words.end());
  return settings;
}

}  // namespace runner
