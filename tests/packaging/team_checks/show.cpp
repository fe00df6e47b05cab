// Prints the file that its argument names.

#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::cout << std::ifstream(argv[1]).rdbuf();
}
