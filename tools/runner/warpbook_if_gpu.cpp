// warpbook_if_gpu PROGRAM [ARGUMENT...]
//
// Applies the skip policy on behalf of a program that links the CUDA driver, then becomes that
// program. Where there is no driver, the loader would end it with exit code 127 before main.

#include <unistd.h>

#include "test_util.h"

int main(int argc, char** argv) {
  test_util::Program program("Given a program and its arguments, runs it if there is a GPU.");
  const bool names_a_program = argc > 1 && argv[1][0] != '-';  // Then the flags are that program's.
  return program.run(names_a_program ? 1 : argc, argv, [&] {
    if (!names_a_program) throw test_util::UsageError("give the program to run");
    test_util::select_device(program);
    execv(argv[1], argv + 1);
    test_util::detail::check_posix(false, argv[1]);
  });
}
