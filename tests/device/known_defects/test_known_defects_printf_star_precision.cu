// Known defect 11: device printf echoes a specifier whose precision is *.

#include <cstdio>
#include <string>
#include <vector>

#include "support/known_defect.h"
#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

__global__ void print_precisions() {
  printf("%.*f\n", 2, 3.14159);
  printf("%.*s\n", 2, "abcdef");
}

void reproduce() {
  using Lines = std::vector<std::string>;
  const Lines lines =
      test_util::split_lines(support::printed_by([] { print_precisions<<<1, 1>>>(); }));
  support::judge_defect(11, lines, {"3.14", "ab"}, lines == Lines{"%.*f", "%.*s"});
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 11; docs/known-defects.md describes it.");
  suite.add("printf_star_precision", reproduce);
  return suite.run(argc, argv);
}
