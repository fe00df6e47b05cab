// Which of a GPU's multiprocessors a piece of work has reached, and on which it went wrong.
#pragma once

#include <cstddef>
#include <map>
#include <ostream>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "test_util/errors.h"
#include "test_util/text.h"

namespace support {

// Where a block started and ended, by PTX's %smid. A block that is preempted may resume elsewhere.
struct Placement {
  unsigned start;
  unsigned end;
};

class MultiprocessorTally {
 public:
  MultiprocessorTally(std::string work, std::size_t multiprocessors)
      : work_(std::move(work)), multiprocessors_(multiprocessors) {}

  // `fault` is empty if the block's results were right.
  void add(Placement block, const std::string& fault) {
    if (block.start == block.end) reached_.insert(block.start);
    if (!fault.empty()) faults_.emplace(std::pair{block.start, block.end}, fault);
  }

  [[nodiscard]] bool has_reached_all() const { return reached_.size() >= multiprocessors_; }

  // Says how many were reached, and throws a Failure that names those which went wrong.
  void conclude(std::ostream& err) const {
    err << work_ << ": reached " << reached_.size() << " of " << multiprocessors_
        << " multiprocessors\n";
    if (!has_reached_all()) {
      // The runner copies a line of this form into the acceptance report.
      err << "  " << multiprocessors_ - reached_.size() << " not run here: multiprocessors that "
          << work_ << " did not reach\n";
    }
    if (faults_.empty()) return;

    std::vector<std::string> names;
    for (const auto& [place, fault] : faults_) {
      const auto [start, end] = place;
      if (start == end) {
        names.push_back(std::to_string(start));
      } else if (!is_wrong_alone(start) && !is_wrong_alone(end)) {
        names.push_back(test_util::concat(start, " or ", end));
      }
    }
    const std::string list = test_util::detail::join(names, ", ");
    const std::string subject = names.size() == 1 ? "multiprocessor " + list + " differs"
                                                  : "multiprocessors " + list + " differ";
    throw test_util::Failure(subject + "\n  " + faults_.begin()->second);
  }

 private:
  [[nodiscard]] bool is_wrong_alone(unsigned id) const { return faults_.count({id, id}) != 0; }

  std::string work_;
  std::size_t multiprocessors_;
  std::set<unsigned> reached_;                                   // The ids need not be consecutive.
  std::map<std::pair<unsigned, unsigned>, std::string> faults_;  // The first at each placement.
};

}  // namespace support
