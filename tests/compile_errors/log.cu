// A good line of the device log, and lines that must not compile. refusals.sh reads the comments.

#include "warpbook/log.cuh"

__global__ void log_text(warpbook::Log log) { WARPBOOK_LOG(log, "text"); }

#ifdef EXPECT_REFUSALS
__global__ void misuse(warpbook::Log log, int* pointer, int narrow, long long wide, float real) {
  // Refused: %n is refused
  WARPBOOK_LOG(log, "%n", pointer);
  // Refused: a conversion that C17 does not define
  WARPBOOK_LOG(log, "%hf", real);
  // Refused: ends inside a conversion
  WARPBOOK_LOG(log, "100%");
  // Refused: needs more arguments
  WARPBOOK_LOG(log, "%.*f", real);
  // Refused: uses fewer arguments
  WARPBOOK_LOG(log, "%d", narrow, narrow);
  // Refused: needs an integer of at most 32 bits
  WARPBOOK_LOG(log, "%d", wide);
  // Refused: needs an integer of at most 32 bits
  WARPBOOK_LOG(log, "%d", real);
  // Refused: need an integer of 64 bits
  WARPBOOK_LOG(log, "%zu", narrow);
  // Refused: needs a float or a double
  WARPBOOK_LOG(log, "%g", narrow);
  // Refused: %p needs a pointer
  WARPBOOK_LOG(log, "%p", wide);
  // Refused: %s needs a pointer to char
  WARPBOOK_LOG(log, "%d%s", narrow, pointer);
}
#endif
