// The verdict of a known defect's reproducer.
#pragma once

#include <iostream>

#include "test_util/compare.h"
#include "test_util/errors.h"
#include "test_util/text.h"

namespace support {

// The one line that says which. Scripts may rely on its form.
inline void report_defect(int number, bool is_present) {
  std::cerr << test_util::concat("known defect ", number,
                                 is_present ? ": present\n" : ": mended\n");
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

}  // namespace support
