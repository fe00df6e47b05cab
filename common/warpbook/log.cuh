// WARPBOOK_LOG(log, "format", arguments...): printf for kernels that loses no line in silence.
//
// A call stores a binary record, and the host makes the text later, as its snprintf would.
//
// Calls     From any device code, divergent too, in any stream, graph or translation unit. The
// format
//           is a literal, and is checked against the arguments at compile time. Strings are copied.
// Buffer    The caller's: device memory, or pinned host memory, which is far slower to log to and
//           can still be read after a kernel's fault. 16-byte aligned, and used by one GPU.
// Size      log_overhead_bytes; about its length for each format; and for each record 20 bytes and
//           its arguments, rounded up to 16. Whole records are dropped, and counted, once it is
//           full.
// Off       With -DWARPBOOK_NO_LOG a call is still checked, but makes no code and evaluates
// nothing.
//
// docs/device-log.md has the details.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "warpbook/detail/log/append.cuh"
#include "warpbook/detail/log/arguments.h"
#include "warpbook/device/detail/spans.h"
#include "warpbook/log_contents.h"

namespace warpbook {

inline constexpr std::size_t log_overhead_bytes = sizeof(detail::LogHeader);

// What a kernel takes, by value. It must come from open_log().
struct Log {
  detail::LogBuffer buffer;
  std::uint32_t tag = 0;

  // The same log, with a tag for one launch's records. LogContents::sort() goes by it first.
  [[nodiscard]] __host__ __device__ Log with_tag(std::uint32_t new_tag) const {
    return {buffer, new_tag};
  }
};

// Enqueues the emptying of the log. No kernel may be logging while that runs.
inline cudaError_t clear_log(const Log& log, cudaStream_t stream = nullptr) {
  if (log.buffer.header == nullptr) return cudaErrorInvalidValue;
  const std::size_t bytes = log_overhead_bytes + log.buffer.capacity * detail::log_unit_bytes;
  return cudaMemsetAsync(log.buffer.header, 0, bytes, stream);
}

// Makes `*log` a log in the buffer, and enqueues its emptying. Call it again at any time, with
// another buffer, for another size. Returns cudaErrorInvalidValue for a buffer that is null,
// misaligned, smaller than log_overhead_bytes, or neither device memory nor pinned.
inline cudaError_t open_log(Log* log, void* buffer, std::size_t bytes,
                            cudaStream_t stream = nullptr) {
  if (log == nullptr || bytes < log_overhead_bytes ||
      !detail::Span{buffer, bytes, detail::log_unit_bytes}.is_valid()) {
    return cudaErrorInvalidValue;
  }
  cudaPointerAttributes memory{};
  if (const cudaError_t status = cudaPointerGetAttributes(&memory, buffer); status != cudaSuccess) {
    return status;
  }
  const bool is_on_host = memory.type == cudaMemoryTypeHost && memory.devicePointer == buffer;
  if (!is_on_host && memory.type != cudaMemoryTypeDevice) return cudaErrorInvalidValue;
  const std::uint64_t capacity = (bytes - log_overhead_bytes) / detail::log_unit_bytes;
  *log = {{static_cast<detail::LogHeader*>(buffer), capacity, is_on_host}};
  return clear_log(*log, stream);
}

// Copies the log out, and leaves it as it is. First wait for every stream that logs to it or clears
// it. For pinned memory this makes no CUDA call, so it works when that wait has returned a fault.
inline cudaError_t read_log(const Log& log, LogContents* contents) {
  const detail::LogBuffer& buffer = log.buffer;
  if (buffer.header == nullptr || contents == nullptr) return cudaErrorInvalidValue;
  const auto fetch = [&](void* to, const void* from, std::size_t bytes) {
    if (!buffer.is_on_host) return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost);
    std::memcpy(to, from, bytes);
    return cudaSuccess;
  };

  detail::LogHeader header{};
  cudaError_t status = fetch(&header, buffer.header, sizeof(header));
  if (status != cudaSuccess) return status;
  detail::LogCopy copy{header.reserved_units, header.dropped,
                       std::min(header.reserved_units, buffer.capacity), nullptr};
  copy.words = detail::zeroed_array<std::uint32_t>(copy.units * detail::log_unit_words);
  status = fetch(copy.words.get(), buffer.units(), copy.units * detail::log_unit_bytes);
  if (status == cudaSuccess) *contents = LogContents(std::move(copy));
  return status;
}

namespace detail {

template <class Format, class... Arguments>
__device__ __forceinline__ void log_call(const Log& log, const char* text, Arguments... arguments) {
  using Call = LogCall<Format, Arguments...>;
  const LogFormat format{Call::key,
                         {reinterpret_cast<const unsigned char*>(text), Call::format_size}};
  Call::with_stored([&](const auto&... stored) { append(log.buffer, log.tag, format, stored...); },
                    arguments...);
}

}  // namespace detail
}  // namespace warpbook

#ifdef WARPBOOK_NO_LOG
#define WARPBOOK_DETAIL_LOG_IS_ON false
#else
#define WARPBOOK_DETAIL_LOG_IS_ON true
#endif

#define WARPBOOK_DETAIL_FIRST(first, ...) first

// A macro, because C++17 can hand a literal to a template only inside a type.
#define WARPBOOK_LOG(log, ...)                                           \
  do {                                                                   \
    struct WarpbookLogFormat {                                           \
      __host__ __device__ static constexpr const char* text() {          \
        return WARPBOOK_DETAIL_FIRST(__VA_ARGS__, 0);                    \
      }                                                                  \
    };                                                                   \
    if (WARPBOOK_DETAIL_LOG_IS_ON) {                                     \
      ::warpbook::detail::log_call<WarpbookLogFormat>(log, __VA_ARGS__); \
    }                                                                    \
  } while (false)
