// Known defect 12: device printf prints a wrong number for a 33rd argument, where the CUDA
// Programming Guide says that its specifier is echoed.

#include <cstdio>
#include <string>
#include <utility>

#include "support/known_defect.h"
#include "support/printed.h"
#include "support/suite.h"
#include "test_util.h"

template <int... Numbers>
__global__ void print_numbers(const char* format,
                              std::integer_sequence<int, Numbers...> /*unused*/) {
  printf(format, (1001 + Numbers)...);
}

void reproduce() {
  std::string format;
  std::string first_32;
  for (int i = 0; i < 32; ++i) {
    format += "%d ";
    first_32 += test_util::concat(1001 + i, ' ');
  }
  const auto device_format = support::device_string(format + "%d");
  const std::string text = support::printed_by([&] {
    print_numbers<<<1, 1>>>(device_format.data(), std::make_integer_sequence<int, 33>{});
  });
  test_util::expect_equal("the first 32", text.substr(0, first_32.size()), first_32);

  // Printing the argument itself would be right too.
  const std::string last = text.substr(first_32.size());
  const bool is_a_number =
      !last.empty() && last.find_first_not_of("-0123456789") == std::string::npos;
  support::judge_defect<std::string>(12, last, last == "1033" ? "1033" : "%d", is_a_number);
}

int main(int argc, char** argv) {
  support::Suite suite("Reproduces known defect 12; docs/known-defects.md describes it.");
  suite.add("printf_33_arguments", reproduce);
  return suite.run(argc, argv);
}
