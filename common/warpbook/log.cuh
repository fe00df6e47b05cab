// WARPBOOK_LOG(logger, "format", arguments...): printf for kernels that loses no line in silence.
//
// A call stores a binary record, and the host makes the text later, as its snprintf would.
//
// Calls     From any device code, divergent too, in any stream, graph or translation unit. The
//           format is a literal, and is checked against the arguments at compile time. Strings are
//           copied. In host code, as of a __host__ __device__ functor, it prints to stdout at once.
// Buffer    The caller's, 16-byte aligned, and used by one GPU. Device memory; or pinned host
//           memory, which is far slower and can be read after a kernel's fault; not managed memory.
// Size      log_overhead_bytes, each format once, and for each record 20 bytes and its arguments,
//           rounded up to 16. Once it is full, whole records are dropped and counted.
// Off       With -DWARPBOOK_NO_LOG a call is still checked, but evaluates and stores nothing.
//
// log_buffer.h has the host's side, and docs/device-log.md the details.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <type_traits>

#include "warpbook/detail/log/append.cuh"
#include "warpbook/detail/log/arguments.h"
#include "warpbook/detail/log/print.h"
#include "warpbook/log_buffer.h"

namespace warpbook::detail {

// Not a lambda, which cannot be inlined by force.
struct Deliver {
  const Log& logger;
  const char* text;
  std::uint64_t text_size;
  std::uint64_t key;

  template <class... Stored>
  __host__ __device__ __forceinline__ void operator()(const Stored&... arguments) const {
#ifdef __CUDA_ARCH__
    const LogString format{reinterpret_cast<const unsigned char*>(text), text_size};
    append(LogBuffer::of(logger), logger.tag(), {key, format}, arguments...);
#else
    print_now(text, arguments...);
#endif
  }
};

template <class Format, class... Arguments>
__host__ __device__ __forceinline__ void log_call(const Log& logger, const char* text,
                                                  Arguments... arguments) {
  using Call = LogCall<Format, Arguments...>;
  Call::with_stored(Deliver{logger, text, Call::format_size, Call::key}, arguments...);
}

// Even under -G it leaves none of the log's code. The check is in the return type, since nvcc does
// not instantiate the body of a function that only dead code calls.
template <class Format, class... Arguments>
__host__ __device__ __forceinline__ std::bool_constant<LogCall<Format, Arguments...>::is_valid>
check_log_call(const Log& /*unused*/, const char* /*unused*/, Arguments... /*unused*/) {
  return {};
}

}  // namespace warpbook::detail

#ifdef WARPBOOK_NO_LOG
#define WARPBOOK_DETAIL_LOG_CALL \
  if (false) ::warpbook::detail::check_log_call
#else
#define WARPBOOK_DETAIL_LOG_CALL ::warpbook::detail::log_call
#endif

#define WARPBOOK_DETAIL_FIRST(first, ...) first

// A macro, because C++17 can hand a literal to a template only inside a type.
#define WARPBOOK_LOG(logger, ...)                                     \
  do {                                                                \
    struct WarpbookLogFormat {                                        \
      __host__ __device__ static constexpr const char* text() {       \
        return WARPBOOK_DETAIL_FIRST(__VA_ARGS__, 0);                 \
      }                                                               \
    };                                                                \
    WARPBOOK_DETAIL_LOG_CALL<WarpbookLogFormat>(logger, __VA_ARGS__); \
  } while (false)
