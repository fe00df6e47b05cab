// Known defect 10: device printf misreads the arguments of %zu, %td, %jd and %hhd, and those after.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <sstream>
#include <string>
#include <vector>

#include "support/known_defect.h"
#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

__global__ void print_lengths() {
  printf("%zu %d\n", std::size_t{5000000000}, 7);
  printf("%td %d\n", std::ptrdiff_t{-5000000000}, 7);
  printf("%jd %d\n", std::intmax_t{-5000000000}, 7);
  printf("%hhd %d\n", static_cast<signed char>(-5), 7);
}

void reproduce() {
  using Lines = std::vector<std::string>;
  const Lines right = {"5000000000 7", "-5000000000 7", "-5000000000 7", "-5 7"};
  const Lines lines =
      test_util::split_lines(support::printed_by([] { print_lengths<<<1, 1>>>(); }));

  // The fault: two numbers, of which the second is not the 7.
  const auto is_right_or_spoilt = [](const std::string& line, const std::string& right_line) {
    std::istringstream fields(line);
    long double first = 0;
    int second = 0;
    return line == right_line || (fields >> first >> second && fields.eof() && second != 7);
  };
  support::judge_defect(
      10, lines, right,
      std::equal(lines.begin(), lines.end(), right.begin(), right.end(), is_right_or_spoilt));
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 10; docs/known-defects.md describes it.");
  suite.add("printf_c99_lengths", reproduce);
  return suite.run(argc, argv);
}
