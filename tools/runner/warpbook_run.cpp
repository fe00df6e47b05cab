// Runs a program for CTest, and checks its exit code and the whole of its stdout.
// CTest's own PASS_REGULAR_EXPRESSION ignores the exit code, and matches stderr too.

#include <chrono>
#include <cstddef>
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
#include "driver.h"
#include "expected_stdout.h"
#include "program_output.h"
#include "rewrite_stdout.h"
#include "settings.h"
#include "test_util/environment.h"
#include "test_util/errors.h"
#include "test_util/gpu_presence.h"
#include "test_util/lines.h"
#include "test_util/output_file.h"
#include "test_util/program.h"
#include "test_util/text.h"
#include "verdict.h"
#include "visible_devices.h"

namespace {

using runner::Outcome;
using runner::Settings;
using runner::Verdict;
using test_util::concat;
using Expected = std::vector<runner::ExpectedLine>;

constexpr std::size_t max_output_mebibytes = 256;
constexpr std::size_t max_output_lines = 10'000'000;  // Comparing them takes memory for each.

Expected read_expected(const Settings& settings) {
  const std::string& path = settings.stdout_path;
  if (settings.updates) test_util::check_output_path(path, {});
  if (path.empty() || (settings.updates && !std::filesystem::exists(path))) return {};
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw test_util::UsageError(path + " cannot be read; it must hold the expected stdout");
  }
  const std::string text{std::istreambuf_iterator<char>(file), {}};
  return runner::parse_expected(text, path);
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

std::vector<std::string> find_faults(const Settings& settings, const Outcome& outcome,
                                     const Expected& expected) {
  std::vector<std::string> faults;
  if (outcome.signal != 0) {
    faults.push_back(concat("ended by signal ", outcome.signal, ": ", strsignal(outcome.signal)));
  } else if (outcome.exit_code != settings.exit_code) {
    faults.push_back(concat("exit code ", outcome.exit_code, ", expected ", settings.exit_code));
  }
  if (settings.has_other_seed) return faults;
  if (!settings.stdout_path.empty() && !settings.updates) {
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

void update_expected(const std::string& path, const std::string& output, const Expected& old) {
  if (std::filesystem::exists(path) && runner::describe_difference(output, old).empty()) return;
  test_util::detail::write_whole_file(path, {runner::rewrite_expected(output, old)});
  std::cerr << "warpbook_run: updated " << path << '\n';
}

// Empty if the output is compared with all that is expected of it.
std::string why_unchecked(const Settings& settings) {
  const bool expects_stdout = !settings.stdout_path.empty();
  if (settings.has_other_seed && (expects_stdout || !settings.stderr_text.empty())) {
    return "WARPBOOK_SEED is set, so only the exit code is checked";
  }
  return settings.updates && expects_stdout ? "stdout is saved as the expected, and not compared"
                                            : "";
}

// A program that is not built on test_util.h may skip whenever CUDA finds no GPU. With a GPU that
// works, its skip is for some other reason, and stands.
void refuse_skip_for_unusable_gpu(const Settings& settings, const std::string& reason) {
  const runner::Driver driver = runner::ask_driver();
  const std::string skipped = concat("skipped (", reason, ") where the driver ");
  if (driver.gpus == 0) {
    test_util::detail::require_right_to_skip(skipped + "offers no GPU");
  } else if (driver.cuda_major < settings.cuda_major) {
    throw test_util::Failure(concat(skipped, "is too old for CUDA ", settings.cuda_major));
  }
}

// Fills in the verdict, which starts as a failure, and returns the exit code.
int run_and_check(Settings settings, Verdict& verdict) {
  runner::read_environment(settings);
  // Read first, so that a bad file fails even where the program would skip.
  const Expected expected = read_expected(settings);

  take_assigned_gpu();
  const Outcome outcome = runner::run_process(
      settings.command,
      {/*echo=*/true, settings.exit_code, max_output_mebibytes, max_output_lines});
  test_util::detail::flush_stdout();  // Or the log would lack what the program wrote.
  verdict.cases_not_run = runner::cases_not_run(outcome);
  verdict.digests = runner::digests(outcome);
  if (outcome.signal == 0 && outcome.exit_code == test_util::exit_skipped &&
      settings.exit_code != test_util::exit_skipped) {
    verdict.detail = runner::reason_to_skip(outcome);
    if (settings.is_gpu_test) refuse_skip_for_unusable_gpu(settings, verdict.detail);
    verdict.outcome = "skipped";
    return test_util::exit_skipped;
  }

  const std::vector<std::string> faults = find_faults(settings, outcome, expected);
  for (const std::string& fault : faults) std::cerr << "warpbook_run: " << fault << '\n';
  if (!faults.empty()) {
    verdict.detail =
        test_util::split_lines(faults.front()).front() + runner::cause_of_failure(outcome);
    return test_util::exit_failed;
  }
  if (settings.updates && !settings.stdout_path.empty()) {
    update_expected(settings.stdout_path, outcome.out, expected);
  }
  verdict.outcome = "passed";
  verdict.why_unchecked = why_unchecked(settings);
  if (!verdict.why_unchecked.empty()) {
    std::cerr << "warpbook_run: " << verdict.why_unchecked << '\n';
  }
  verdict.detail = runner::line_holding(settings.stderr_text, outcome.err);
  return test_util::exit_passed;
}

int run_and_record(const Settings& settings) {
  const auto start = std::chrono::steady_clock::now();
  Verdict verdict{"failed", "did not finish", settings.name, std::nullopt, {}, ""};
  const auto record = [&] {
    if (!settings.record_path.empty()) runner::write_verdict(settings.record_path, verdict);
  };
  const auto record_end = [&] {
    verdict.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    record();
  };
  record();  // Stands if CTest kills us at the time limit.
  try {
    const int exit_code = run_and_check(settings, verdict);
    record_end();
    return exit_code;
  } catch (const std::exception& error) {
    verdict.outcome = "failed";
    verdict.detail = test_util::detail::describe(error);
    record_end();
    throw;
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::optional<Settings> settings = runner::parse_settings({argv + 1, argv + argc});
    test_util::detail::flush_stdout();
    return settings ? run_and_record(*settings) : test_util::exit_passed;
  } catch (const test_util::UsageError& error) {
    std::cerr << "warpbook_run: " << error.what() << '\n';
    return test_util::exit_bad_usage;
  } catch (const std::exception& error) {
    std::cerr << "warpbook_run: " << test_util::detail::describe(error) << '\n';
    return test_util::exit_failed;
  }
}
