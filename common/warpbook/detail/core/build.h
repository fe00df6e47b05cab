// The inline namespace of every kernel, and of every function that leads to a launch.
//
// A linker keeps one copy of a template, though each file's copy launches that file's kernels. So
// the name says what differs between files: the architectures, as in CUB, and the default stream.
// It is hidden too, or one shared library would hand its kernels to another's CUDA runtime.
//
// Types that users pass between files stay outside it.
#pragma once

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define WARPBOOK_DETAIL_STREAM_NAME per_thread_
#else
#define WARPBOOK_DETAIL_STREAM_NAME legacy_
#endif

#define WARPBOOK_DETAIL_PASTE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, ...) \
  built_for_##a##b##c##d##e##f##g##h##i##j##k##l##m##n##o##p
#define WARPBOOK_DETAIL_BUILD_NAME(...) \
  WARPBOOK_DETAIL_PASTE(__VA_ARGS__, , , , , , , , , , , , , , , )

#define WARPBOOK_DETAIL_HIDDEN __attribute__((visibility("hidden")))
#define WARPBOOK_DETAIL_BUILD \
  WARPBOOK_DETAIL_BUILD_NAME(WARPBOOK_DETAIL_STREAM_NAME, __CUDA_ARCH_LIST__) WARPBOOK_DETAIL_HIDDEN
