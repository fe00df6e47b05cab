// The verdict of a known defect's reproducer.
#pragma once

#include <iostream>
#include <string>

#include "test_util/compare.h"
#include "test_util/errors.h"
#include "test_util/text.h"

namespace support {

// The one line that says which. Scripts may rely on its form.
inline void report_defect(int number, bool is_present, const std::string& remark = "") {
  std::cerr << test_util::concat("known defect ", number, is_present ? ": present" : ": mended",
                                 remark, '\n');
}

// Passes on the right value, and on a wrong one only if it is the fault that the docs describe.
template <class T>
void judge_defect(int number, const T& actual, const T& right, bool is_described_fault,
                  test_util::Place place = test_util::Place::here()) {
  if (!is_described_fault) {
    test_util::expect_equal(test_util::concat("neither right nor known defect ", number), actual,
                            right, place);
  }
  report_defect(number, !(actual == right));
}

struct CompilerDefect {
  int number;
  const char* name;
  const char* mended_in;  // The first version of CUDA without it, or null if none is known.
};

// CTest's closing summary and the acceptance report repeat what follows "present".
inline void judge_compiler_defect(const CompilerDefect& defect, double actual, double right,
                                  double wrong) {
  if (actual != wrong) return judge_defect(defect.number, actual, right, false);
  const std::string mend = defect.mended_in != nullptr
                               ? test_util::concat("mended in CUDA ", defect.mended_in)
                               : "not yet mended";
  report_defect(defect.number, true,
                test_util::concat(" (compiler: ", defect.name, "; ", mend, ')'));
}

}  // namespace support
