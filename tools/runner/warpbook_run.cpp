// Runs a program for CTest, and checks its exit code and the whole of its stdout.
// CTest's own PASS_REGULAR_EXPRESSION ignores the exit code, and matches stderr too.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "child_process.h"
#include "expected_stdout.h"
#include "test_util/errors.h"
#include "test_util/lines.h"
#include "test_util/options.h"
#include "test_util/text.h"
#include "verdict.h"
#include "visible_devices.h"

namespace {

using test_util::concat;

struct Settings {
  std::string stdout_path;
  int exit_code = 0;
  std::string stderr_text;
  std::string record_path;
  std::vector<std::string> command;
};

// Nothing, after printing the help.
std::optional<Settings> parse_settings(const std::vector<std::string>& words) {
  Settings settings;
  bool help = false;
  test_util::Options options;
  options.add_switch("--help", help, "show this text");
  options.add_text("--stdout", settings.stdout_path, "what stdout must be", "FILE");
  options.add_number("--exit-code", settings.exit_code, "what the exit code must be", 0, 255);
  options.add_text("--stderr-contains", settings.stderr_text, "text that stderr must contain");
  options.add_text("--record", settings.record_path, "note the verdict for the summary", "FILE");

  const auto separator = std::find(words.begin(), words.end(), "--");
  options.parse({words.begin(), separator});
  if (help) {
    std::cout << "Usage: warpbook_run [FLAG...] -- PROGRAM [ARGUMENT...]\n" << options.help();
    return std::nullopt;
  }
  if (words.end() - separator < 2) throw test_util::UsageError("give the program to run after --");
  settings.command.assign(separator + 1, words.end());
  return settings;
}

std::vector<runner::ExpectedLine> read_expected(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw test_util::UsageError(path + " cannot be read; it must hold the expected stdout");
  }
  const std::string text{std::istreambuf_iterator<char>(file), {}};
  return runner::parse_expected(text, path);
}

void record(const Settings& settings, const runner::Verdict& verdict) {
  if (!settings.record_path.empty()) runner::write_verdict(settings.record_path, verdict);
}

// Hides from the program every GPU but the one that CTest gave this test, if it gave one.
void take_assigned_gpu() {
  constexpr const char* variable = "CTEST_RESOURCE_GROUP_0_WARPBOOK_GPUS";
  const char* const assigned = std::getenv(variable);  // "id:3,slots:1"
  if (assigned == nullptr) return;
  const std::size_t index = std::stoul(std::string(assigned).substr(std::strlen("id:")));
  const std::string device = runner::only_device(index, std::getenv("CUDA_VISIBLE_DEVICES"));
  setenv("CUDA_VISIBLE_DEVICES", device.c_str(), 1);
  unsetenv(variable);  // Or a runner that the program starts would narrow the list again.
}

std::string line_holding(const std::string& text, const std::string& lines) {
  for (const std::string& line : test_util::split_lines(lines)) {
    if (!text.empty() && line.find(text) != std::string::npos) return line;
  }
  return "";
}

std::vector<std::string> find_faults(const Settings& settings, const runner::Outcome& outcome,
                                     const std::vector<runner::ExpectedLine>& expected) {
  std::vector<std::string> faults;
  if (outcome.signal != 0) {
    faults.push_back(concat("ended by signal ", outcome.signal, ": ", strsignal(outcome.signal)));
  } else if (outcome.exit_code != settings.exit_code) {
    faults.push_back(concat("exit code ", outcome.exit_code, ", expected ", settings.exit_code));
  }
  if (!settings.stdout_path.empty()) {
    const std::string difference = runner::describe_difference(outcome.out, expected);
    if (!difference.empty()) {
      faults.push_back(concat("stdout differs from ", settings.stdout_path, ": ", difference));
    }
  }
  if (outcome.err.find(settings.stderr_text) == std::string::npos) {
    faults.push_back("stderr lacks " + test_util::detail::visible(settings.stderr_text));
  }
  return faults;
}

// What the program, or the loader that could not start it, gave as the reason.
std::string cause(const runner::Outcome& outcome) {
  for (const char* mark : {"FAILED: ", "error while loading"}) {
    const std::string line = line_holding(mark, outcome.err);
    if (!line.empty()) return "; " + line;
  }
  return "";
}

int run_and_check(const Settings& settings) {
  // Read first, so that a bad file fails even where the program would skip.
  std::vector<runner::ExpectedLine> expected;
  if (!settings.stdout_path.empty()) expected = read_expected(settings.stdout_path);

  take_assigned_gpu();
  const runner::Outcome outcome = runner::run_process(settings.command, /*echo=*/true);
  if (outcome.signal == 0 && outcome.exit_code == test_util::exit_skipped &&
      settings.exit_code != test_util::exit_skipped) {
    const std::vector<std::string> lines = test_util::split_lines(outcome.err);
    record(settings, {"skipped", lines.empty() ? "no reason given" : lines.back()});
    return test_util::exit_skipped;
  }

  const std::vector<std::string> faults = find_faults(settings, outcome, expected);
  for (const std::string& fault : faults) std::cerr << "warpbook_run: " << fault << '\n';
  if (!faults.empty()) {
    record(settings, {"failed", test_util::split_lines(faults.front()).front() + cause(outcome)});
    return test_util::exit_failed;
  }
  record(settings, {"passed", line_holding(settings.stderr_text, outcome.err)});
  return test_util::exit_passed;
}

int run_and_record(const Settings& settings) {
  record(settings, {"failed", "did not finish"});  // Stands if CTest kills us at the time limit.
  try {
    return run_and_check(settings);
  } catch (const std::exception& error) {
    record(settings, {"failed", error.what()});
    throw;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::optional<Settings> settings = parse_settings({argv + 1, argv + argc});
    return settings ? run_and_record(*settings) : test_util::exit_passed;
  } catch (const test_util::UsageError& error) {
    std::cerr << "warpbook_run: " << error.what() << '\n';
    return test_util::exit_bad_usage;
  } catch (const std::exception& error) {
    std::cerr << "warpbook_run: " << error.what() << '\n';
    return test_util::exit_failed;
  }
}
