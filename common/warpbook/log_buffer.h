// warpbook::Log, and opening, emptying and reading one. Host code needs no nvcc for these.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "warpbook/detail/core/spans.h"
#include "warpbook/detail/log/layout.h"
#include "warpbook/log_contents.h"

namespace warpbook {

inline constexpr std::size_t log_overhead_bytes = sizeof(detail::LogHeader);

// What a kernel takes, by value. It must come from open_log().
class Log {
 public:
  Log() = default;
  __host__ __device__ Log(const detail::LogBuffer& buffer, std::uint32_t tag)
      : buffer_(buffer), tag_(tag) {}

  // The same log, with a tag for one launch's records. LogContents::sort() goes by it first.
  [[nodiscard]] __host__ __device__ Log with_tag(std::uint32_t tag) const { return {buffer_, tag}; }
  [[nodiscard]] __host__ __device__ std::uint32_t tag() const { return tag_; }

 private:
  friend struct detail::LogBuffer;

  detail::LogBuffer buffer_;
  std::uint32_t tag_ = 0;
};

// Enqueues the emptying of the log. No kernel may be logging while that runs.
[[nodiscard]] inline cudaError_t clear_log(const Log& log, cudaStream_t stream = nullptr) {
  const auto& buffer = detail::LogBuffer::of(log);
  if (buffer.header == nullptr) return cudaErrorInvalidValue;
  const std::size_t bytes = log_overhead_bytes + buffer.capacity * detail::log_unit_bytes;
  return cudaMemsetAsync(buffer.header, 0, bytes, stream);
}

// Makes `*log` a log in the buffer, and enqueues its emptying. Call it again at any time, with
// another buffer, for another size. Returns cudaErrorInvalidValue for a buffer that is null,
// misaligned, smaller than log_overhead_bytes, or neither device memory nor pinned.
[[nodiscard]] inline cudaError_t open_log(Log* log, void* buffer, std::size_t bytes,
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
  *log = Log({static_cast<detail::LogHeader*>(buffer), capacity, is_on_host}, 0);
  return clear_log(*log, stream);
}

// Copies the log out, and leaves it as it is. First wait for every stream that logs to it or clears
// it. For pinned memory this makes no CUDA call, so it works when that wait has returned a fault.
[[nodiscard]] inline cudaError_t read_log(const Log& log, LogContents* contents) {
  const auto& buffer = detail::LogBuffer::of(log);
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

}  // namespace warpbook
