// The folder that gets a run's reports. They appear only when the run is complete.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <regex>
#include <string>
#include <system_error>
#include <vector>

#include "accept/report.h"
#include "test_util/errors.h"
#include "test_util/output_file.h"
#include "test_util/text.h"

namespace accept {

namespace fs = std::filesystem;

class OutputFolder {
 public:
  // Renames an earlier run's reports to NAME.old: they must not pass for this one's if it is cut
  // off.
  explicit OutputFolder(const std::string& path)
      : path_(fs::absolute(path)), work_((path_ / "unfinished-XXXXXX").string()) {
    refuse_misread(path);
    std::error_code error;
    fs::create_directories(path_, error);
    if (error || mkdtemp(work_.data()) == nullptr) {
      throw test_util::UsageError(test_util::concat("--output: ", path, " cannot be written: ",
                                                    error ? error.message() : std::strerror(errno),
                                                    "; give a folder, new or not, that can"));
    }
    if (fs::exists(report())) retire(report());
    const std::regex junit(R"(junit-(node|cpu|gpu[0-9]+)\.xml)");
    for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(path_), {})) {
      if (std::regex_match(file.filename().string(), junit)) retire(file);
    }
  }

  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  ~OutputFolder() {
    std::error_code ignored;
    fs::remove_all(work_, ignored);
  }

  [[nodiscard]] fs::path report() const { return path_ / "report.json"; }

  // CTest writes where it runs, and the suite may be read-only or shared by many nodes.
  [[nodiscard]] fs::path work(const std::string& run) const { return fs::path(work_) / run; }
  [[nodiscard]] fs::path unfinished_junit(const std::string& run) const {
    return work(run) / "junit.partial";
  }

  // CTest does not notice when a full disk cuts its JUnit short.
  void require_whole_junit(const std::string& run) const {
    std::ifstream file(unfinished_junit(run));
    const std::string text{std::istreambuf_iterator<char>(file), {}};
    const bool has_tests = text.find("<testcase") != std::string::npos;
    if (text.find(has_tests ? "</testsuite>" : "/>") != std::string::npos) return;
    throw test_util::Failure("CTest could not write the whole of " + junit_name(run) +
                             ", so there is no report; free some space in " + path_.string());
  }

  // report.json comes last, so it marks the whole set as complete.
  void publish(const std::vector<std::string>& runs, const std::string& report_text) const {
    for (const std::string& run : runs) {
      put_in_place(unfinished_junit(run), path_ / junit_name(run));
    }
    const fs::path unfinished = fs::path(work_) / "report.partial";
    test_util::detail::write_whole_file(unfinished, {report_text});
    put_in_place(unfinished, report());
  }

 private:
  void refuse_misread(const std::string& path) const {
    if (test_util::detail::starts_with(path, "~")) {
      throw test_util::UsageError("--output: the shell did not expand the ~ in " + path +
                                  "; write $HOME instead");
    }
    if (work_.find('\\') != std::string::npos) {
      throw test_util::UsageError("--output: CTest cannot run under a name with a backslash: " +
                                  path_.string());
    }
  }

  static void retire(const fs::path& file) { fs::rename(file, file.string() + ".old"); }

  // A report that its owner had made private stays so.
  static void put_in_place(const fs::path& unfinished, const fs::path& file) {
    const fs::file_status old = fs::status(file.string() + ".old");
    if (fs::exists(old)) fs::permissions(unfinished, old.permissions());
    fs::rename(unfinished, file);
  }

  fs::path path_;
  std::string work_;
};

}  // namespace accept
