// warpbook_if_gpu PROGRAM [ARGUMENT...]
//
// Applies the skip policy on behalf of a program that links the CUDA driver, then becomes that
// program. Where there is no driver, the loader would end it with exit code 127 before main.

#include <unistd.h>

#include "test_util.h"

int main(int argc, char** argv) {
  test_util::Program program("Runs a program if there is a GPU.");
  return program.run(1, argv, [&] {
    if (argc < 2) throw test_util::UsageError("give the program to run");
    test_util::select_device(program);
    execv(argv[1], argv + 1);
    test_util::detail::check_posix(false, argv[1]);
  });
}
