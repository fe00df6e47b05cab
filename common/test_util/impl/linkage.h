// The harness is header-only: each header ends by including its definitions from this folder. A
// build of many programs saves seconds on each by compiling the definitions once, as Warpbook's own
// does in cmake/harness.cmake.
#pragma once

#ifdef WARPBOOK_DETAIL_COMPILED_HARNESS
#define WARPBOOK_DETAIL_INLINE
#else
#define WARPBOOK_DETAIL_INLINE inline
#endif
