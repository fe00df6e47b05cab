// Shows its arguments as they arrived.

#include <iostream>

#include "test_util/text.h"

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) std::cout << test_util::concat('<', argv[i], ">\n");
}
